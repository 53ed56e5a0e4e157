pick_one first gfx900 gfx908 gfx1030
pick_one second gfx90a gfx942
script build.sh "$first" "$second"
expect_program hello
try run "$BOOTCAMP" linkage hello --arch "$first,$second"
expect_unsaid gpu-arch-mismatch "hello must hold code for both $first and $second"
expect_said "GPU code: gfx" "hello holds no GPU code"

use_rocm_clang
pick_one instinct gfx908 gfx90a gfx942
pick_one radeon gfx1030 gfx1100 gfx1101
export NODE_GPUS="$instinct;$radeon"
echo "NODE_GPUS=$NODE_GPUS"

cmake_build
expect_program build/hello
expect_gpu_code build/hello "$instinct" "$radeon"
expect_cpp_hello build/hello "$instinct" "$radeon"

forget_search_paths
use_rocm_clang
forbid hipcc
echo "#include \"$COURSE/step2-gpu/cpp/hello.hip\"" > hello.cpp

# Neither clang's guess nor the lesson's example, which would be right by luck.
pick_one first gfx900 gfx908 gfx90a
pick_one second gfx1030 gfx1100 gfx1101
for GPU_ARCH in "$first" "$second"; do
  export GPU_ARCH
  limit=60 script build.sh
  expect_program hello
  expect_gpu_code hello "$GPU_ARCH"
done
expect_cpp_hello ./hello "$second"

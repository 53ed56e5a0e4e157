forget_search_paths
use_rocm_clang
pick_one GPU_ARCH gfx908 gfx90a gfx942 gfx1030 gfx1100
export GPU_ARCH

CXX=g++ cmake_build
expect_program build/count
expect_program build/hello
expect_gpu_code build/hello "$GPU_ARCH"
expect_cpp_hello build/hello "$GPU_ARCH"

if has_simulated_toolkit; then
  pick gpus 2 8
  simulate_gpus "$gpus"
  run build/count
  expect_line "$gpus GPUs"
else
  without_gpus run build/count
  expect_said "no ROCm-capable device" "count did not ask the HIP runtime for its GPUs"
fi

# shellcheck source=/dev/null
. "$COURSE/step2-gpu/exercises/build-helpers/stage.sh"
forget_search_paths
use_rocm_clang
pick_one GPU_ARCH gfx908 gfx90a gfx942 gfx1030 gfx1100
export GPU_ARCH

CXX=g++ cmake_build
expect_program build/count
expect_program build/hello
expect_gpu_code build/hello "$GPU_ARCH"
expect_cpp_hello build/hello

pick gpus 2 64
stand_in_hip stand-in
STAND_IN_GPUS=$gpus run env LD_PRELOAD=stand-in/lib/libamdhip64.so build/count
expect_line "$gpus GPUs"

# shellcheck source=/dev/null
. "$COURSE/step2-gpu/exercises/build-helpers/stage.sh"
forget_search_paths
use_rocm_clang
forbid hipcc
echo "#include \"$COURSE/step2-gpu/cpp/hello.hip\"" > hello.cpp

# Neither clang's guess nor the lesson's example, which would be right by luck.
pick_one GPU_ARCH gfx900 gfx908 gfx90a gfx1030 gfx1100 gfx1101
export GPU_ARCH
limit=60 script build.sh
expect_program hello
expect_gpu_code hello "$GPU_ARCH"
expect_hello_twin ./hello

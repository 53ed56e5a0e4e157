# shellcheck source=/dev/null
. "$COURSE/step2-gpu/exercises/build-helpers/stage.sh"
unset ROCM_PATH LD_LIBRARY_PATH
build_and_run() {
  limit=60 run_cargo build "$@"
  run "$executable"
}

echo "On a laptop with no ROCm:"
build_and_run
expect_line "Backend: cpu, 1 device(s)"

pick STAND_IN_GPUS 2 64
export STAND_IN_GPUS ROCM_PATH=$PWD/opt/rocm
stand_in_hip "$ROCM_PATH"
echo "On a cluster, with ROCM_PATH set:"
build_and_run --features hip
expect_line "Backend: hip, $STAND_IN_GPUS device(s)"
# Otherwise Cargo would reuse the laptop's build.
touch build.rs
build_and_run
expect_line "Backend: cpu, 1 device(s)"

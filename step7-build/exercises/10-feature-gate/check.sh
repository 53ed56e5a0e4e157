unset ROCM_PATH LD_LIBRARY_PATH
build_and_run() {
  limit=60 run_cargo build "$@"
  run "$executable"
}

echo "On a laptop with no ROCm:"
build_and_run
expect_line "Backend: cpu, 1 device(s)"

echo "On a cluster, with ROCM_PATH set:"
simulated_rocm_in opt/rocm
pick gpus 2 8
simulate_gpus "$gpus"
build_and_run --features hip
expect_line "Backend: hip, $gpus device(s)"
# Otherwise Cargo would reuse the laptop's build.
touch build.rs
build_and_run
expect_line "Backend: cpu, 1 device(s)"

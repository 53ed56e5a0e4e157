simulated_rocm_in opt/rocm
run ls "$ROCM_PATH/lib/"
run_cargo build
run "$executable"
expect_said "The collectives library is version 2"
expect_loads "$executable" librccl

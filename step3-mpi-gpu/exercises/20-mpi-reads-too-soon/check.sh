cargo_build
simulate_gpus 1
export BOOTCAMP_SIMULATOR_IDLE_WORK=off
preload gpu-aware-mpi.c
pick size 2 3
STAND_IN_GPU_AWARE=1 launch_and_expect_sums "$size"
expect_said "summing in device memory" "the sums are right, but MPI is to get the device's addresses"

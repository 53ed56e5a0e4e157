cargo_build
simulate_gpus 1
preload gpu-aware-mpi.c
pick size 2 3
echo "On the cluster whose MPI is GPU-aware:"
STAND_IN_GPU_AWARE=1 launch_and_expect_sums "$size"
expect_said "summing in device memory" "this MPI can read the device, and is to get its addresses"
echo "On the cluster whose MPI is not:"
STAND_IN_GPU_AWARE=0 launch_and_expect_sums $((5 - size))

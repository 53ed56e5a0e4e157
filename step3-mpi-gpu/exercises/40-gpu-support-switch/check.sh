cray_tree
# shellcheck source=/dev/null
. "$CRAY_TREE/activate"
gtl=${PE_MPICH_GTL_DIR_amd_gfx942#-L}
mpicc sum.c -o sum -D__HIP_PLATFORM_AMD__ -I"$SIMULATED_ROCM/include" -L"$SIMULATED_ROCM/lib" -lamdhip64 \
  -L"$gtl" -Wl,-rpath,"$gtl:$SIMULATED_ROCM/lib",--no-as-needed -lmpi_gtl_hsa
simulate_gpus 1
stand_in mpirun <<< 'exec mpirun.mpich "$@"'
unset MPICH_GPU_SUPPORT_ENABLED
# Or each rank's backtrace would bury the error.
export UCX_HANDLE_ERRORS=none

needs_node
pick small 2 3
for size in "$small" $((small + 1)); do
  pick value 2 999
  script job.sh "$size" "$value"
  expect_sums "$size" "$value"
done

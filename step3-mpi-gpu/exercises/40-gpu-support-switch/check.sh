# shellcheck source=/dev/null
. "$COURSE/step3-mpi-gpu/exercises/shared/sums.sh"
cray_tree
# shellcheck source=/dev/null
. "$CRAY_TREE/activate"
gtl=${PE_MPICH_GTL_DIR_amd_gfx942#-L}
mpicc sum.c "$EXERCISE/stand-in-gpu.c" -o sum -L"$gtl" -Wl,-rpath,"$gtl",--no-as-needed -lmpi_gtl_hsa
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

forget_search_paths
cray_tree
# shellcheck source=/dev/null
. "$CRAY_TREE/activate"
pick patch 0 9
export TWIN=$COURSE/step5-collectives-mpi/cpp
simulated_rocm_in "opt/rocm-6.4.$patch"
CRAY_MPICH_LIBS=$(mpicxx -show | grep -o ' -l[^ ]*' | xargs)
export CRAY_MPICH_LIBS
# Distributions differ in this default.
stand_in g++ <<< "exec '$(type -P g++)' -Wl,--as-needed \"\$@\""
forbid_mpi_wrappers
forbid hipcc amdclang++

script build.sh
expect_program sum
needs_node
pick size 2 4
simulate_gpus "$size"
MPICH_GPU_SUPPORT_ENABLED=1 run mpirun.mpich -n "$size" ./sum
expect_loads sum libmpi_cray
expect_loads sum libmpi_gtl_hsa
for ((rank = 0; rank < size; rank++)); do
  expect_line "Rank $rank: allreduce result $((10 * size * (size + 1) / 2))"
done

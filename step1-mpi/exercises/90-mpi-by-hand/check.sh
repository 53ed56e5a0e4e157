forget_search_paths
forbid_mpi_wrappers
export TWIN=$COURSE/step1-mpi/cpp

script build.sh
expect_program hello
library=$(LD_LIBRARY_PATH='' loaded_from hello libmpi)
# Another MPI may have the same soname.
[[ -n $library && -n $(find -L "$MPI_LIB_DIR" -maxdepth 1 -samefile "$library" 2> /dev/null) ]] ||
  fail "with no module loaded, hello does not load the MPI in $MPI_LIB_DIR"

pick size 2 5
launch "$size" ./hello
for ((rank = 0; rank < size; rank++)); do expect_said "Hello from rank $rank of $size on "; done

cray_tree
# shellcheck source=/dev/null
. "$CRAY_TREE/activate"

# Distributions differ in the linker's default.
CXX=g++ LDFLAGS=-Wl,--as-needed cmake_build
expect_program build/hello
needs_node
pick size 2 4
MPICH_GPU_SUPPORT_ENABLED=1 run mpirun.mpich -n "$size" build/hello
expect_loads build/hello libmpi_cray
expect_loads build/hello libmpi_gtl_hsa
for ((rank = 0; rank < size; rank++)); do expect_said "Hello from rank $rank of $size on "; done

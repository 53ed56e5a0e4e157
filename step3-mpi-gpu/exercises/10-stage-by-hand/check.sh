cargo_build
pick size 2 4
launch_and_expect_sums 1
launch_and_expect_sums "$size"
expect_mpi_moved $((size * 1024 * 4))

cargo_build
pick size 2 4
launch_and_expect_sums 1
launch_and_expect_sums "$size"

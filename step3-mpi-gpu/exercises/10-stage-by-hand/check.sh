# shellcheck source=/dev/null
. "$COURSE/step3-mpi-gpu/exercises/shared/sums.sh"
cargo_build
pick size 2 4
launch_and_expect_sums 1
launch_and_expect_sums "$size"

# shellcheck shell=bash disable=SC2154 # `pick` sets value
# For the checks whose ./program fills a buffer with (rank + 1) × VALUE, and sums it over the ranks.

# shellcheck source=/dev/null
. "$COURSE/step2-gpu/exercises/stand-in-gpus/use.sh"

# expect_sums RANKS VALUE
expect_sums() {
  local rank lines=() sum=$(($1 * ($1 + 1) * $2 / 2))
  for ((rank = 0; rank < $1; rank++)); do lines+=("Rank $rank: the sums run from $sum to $sum"); done
  expect_lines "Rank " "${lines[@]}"
}

# launch_and_expect_sums RANKS
launch_and_expect_sums() {
  pick value 2 999
  launch "$1" ./program "$value"
  expect_sums "$1" "$value"
}

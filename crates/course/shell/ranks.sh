# shellcheck shell=bash disable=SC2154 # `pick` sets value, and `run` sets out
# The helpers that judge what several ranks report: their sums, and the GPUs that they use.

# expect_sums RANKS VALUE: each rank has filled a buffer with (rank + 1) × VALUE, and reports the sums.
expect_sums() {
  local rank lines=() sum=$(($1 * ($1 + 1) * $2 / 2))
  for ((rank = 0; rank < $1; rank++)); do lines+=("Rank $rank: the sums run from $sum to $sum"); done
  expect_lines "Rank " "${lines[@]}"
}

# launch_and_expect_sums RANKS: the same for ./program, which gets a new VALUE.
launch_and_expect_sums() {
  pick value 2 999
  launch "$1" ./program "$value"
  expect_sums "$1" "$value"
}

# expect_own_gpus RANKS: $out has "Rank R uses GPU G on NODE" once for each rank, and no two name the same GPU.
expect_own_gpus() {
  local rank gpu reports
  local -A user_of=()
  for ((rank = 0; rank < $1; rank++)); do
    gpu=$(sed -n "s/^Rank $rank uses //p" <<< "$out")
    [[ -n $gpu ]] || fail "rank $rank of $1 did not get a GPU"
    [[ -z ${user_of[$gpu]:-} ]] ||
      fail "ranks ${user_of[$gpu]} and $rank both use $gpu, which NCCL refuses: \"Duplicate GPU detected\""
    user_of[$gpu]=$rank
  done
  reports=$(grep -c '^Rank .* uses ' <<< "$out")
  ((reports == $1)) || fail "expected $1 ranks, and $reports ran"
}

# use_first_gpu_program: makes ./program the script `first-gpu`, which also reports to $RANK_REPORTS.
use_first_gpu_program() {
  install "$COURSE/crates/course/shell/stand-ins/first-gpu" program
  export RANK_REPORTS=$PWD/.reports
  : > "$RANK_REPORTS"
  unset CUDA_VISIBLE_DEVICES
}

# take_reports: puts in $out what the ranks themselves reported, and forgets it.
take_reports() {
  out=$(< "$RANK_REPORTS")
  : > "$RANK_REPORTS"
}

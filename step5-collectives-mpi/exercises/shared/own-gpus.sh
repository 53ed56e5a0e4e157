# shellcheck shell=bash disable=SC2154 # `run` sets out
# For the checks in which each rank says "Rank R uses GPU G on NODE".

# expect_own_gpus RANKS: $out has that line once for each rank, and no two name the same GPU.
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
  install "${BASH_SOURCE[0]%/*}/first-gpu" program
  export RANK_REPORTS=$PWD/.reports
  : > "$RANK_REPORTS"
  unset CUDA_VISIBLE_DEVICES
}

# take_reports: puts in $out what the ranks themselves reported, and forgets it.
take_reports() {
  out=$(< "$RANK_REPORTS")
  : > "$RANK_REPORTS"
}

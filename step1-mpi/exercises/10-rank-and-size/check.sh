cargo_build
# Two sizes, so that no fixed one is right by luck.
pick small 2 3
pick large 4 5
for size in "$small" "$large"; do
  pick last 100 999
  launch "$size" ./program "$last"
  lines=()
  for ((rank = 0; rank < size; rank++)); do
    sum=0
    for ((number = 1 + rank; number <= last; number += size)); do sum=$((sum + number)); done
    lines+=("Rank $rank of $size: my share sums to $sum")
  done
  expect_lines "Rank " "${lines[@]}"
done

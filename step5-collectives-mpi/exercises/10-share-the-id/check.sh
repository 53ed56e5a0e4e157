cargo_build
pick size 2 3
earlier_id=
for size in "$size" $((5 - size)); do
  pick value 2 999
  launch "$size" ./program "$value"
  lines=()
  for ((rank = 0; rank < size; rank++)); do lines+=("Rank $rank: the sum is $((size * (size + 1) * value / 2))"); done
  expect_lines "Rank " "${lines[@]}"
  id=$(sed -n '/^The id/p' <<< "$out")
  [[ $id != "$earlier_id" ]] || fail "two jobs had the same id: each must get a new one from unique_id"
  earlier_id=$id
done

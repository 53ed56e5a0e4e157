cargo_build
for _ in 1 2; do
  pick blocks 1 20
  pick remainder 1 254
  count=$((blocks * 256 + remainder))
  on_device ./program "$count"
  expect_line "Doubled $count of $count values"
  expect_line "Damaged 0 values behind them"
done

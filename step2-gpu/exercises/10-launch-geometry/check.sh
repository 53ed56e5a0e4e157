cargo_build
pick thousands 5 45
pick few 1 31
# Odd, so that no block of a usual size divides them.
for count in $((thousands * 2000 + few * 2 + 1)) $((few * 2 + 1)); do
  on_device ./program "$count"
  expect_line "Marked $count of $count values"
done

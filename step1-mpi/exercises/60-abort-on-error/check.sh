cargo_build
pick size 2 4
pick_list numbers "$size" 100 999
total=0
for rank in "${!numbers[@]}"; do
  echo "${numbers[rank]}" > "input-$rank.txt"
  total=$((total + numbers[rank]))
done
launch "$size" ./program
expect_line "Total: $total"

pick unlucky 0 $((size - 1))
run rm "input-$unlucky.txt"
# Through files, as MPICH's launcher now and then drops what a rank printed just before an abort.
printf '#!/bin/sh\nexec ./program 2> "errors-$$.txt"\n' > logged-program
chmod +x logged-program
try launch "$size" ./logged-program
expect_failure "input-$unlucky.txt is missing, and the job exited with status 0"
expect_unsaid Total: "the job printed a total, though an input is missing"
run cat errors-*.txt
expect_said "input-$unlucky.txt" "no rank named input-$unlucky.txt on standard error"

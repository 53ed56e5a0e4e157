cargo_build
simulate_gpus 4
needs_node
pick_one low 0,2 1,2
pick_one high 1,3 2,3
for yours in "$low" "$high"; do
  script run.sh "$yours"
  expect_lines Member "Member at $(simulated_bus_id "${yours%,*}")" "Member at $(simulated_bus_id "${yours#*,}")"
done

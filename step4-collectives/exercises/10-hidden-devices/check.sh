# shellcheck source=/dev/null
. "$COURSE/step2-gpu/exercises/stand-in-gpus/use.sh"
cargo_build
stand_in_gpus amd 4
needs_node
pick_one low 0,2 1,2
pick_one high 1,3 2,3
for yours in "$low" "$high"; do
  script run.sh "$yours"
  expect_lines Member "Member at $(bus_id "${yours%,*}")" "Member at $(bus_id "${yours#*,}")"
done

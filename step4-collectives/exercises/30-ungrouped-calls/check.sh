cargo_build
export POCL_DEVICES="pthread pthread pthread pthread"

sum_on() {
  local values value device sum=0 lines=()
  pick_list values "$1" 1 999
  on_device ./program "${values[@]}"
  for value in "${values[@]}"; do sum=$((sum + value)); done
  for ((device = 0; device < $1; device++)); do lines+=("Device $device holds $sum"); done
  expect_lines Device "${lines[@]}"
}

# One device cannot deadlock. It also has the kernel compiled before the short limit applies.
sum_on 1
limit=5
pick devices 2 4
sum_on "$devices"

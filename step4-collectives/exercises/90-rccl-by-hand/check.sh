forget_search_paths
forbid hipcc amdclang++
pick patch 0 9
export TWIN=$COURSE/step4-collectives/cpp
simulated_rocm_in "opt/rocm-6.4.$patch"

script build.sh
expect_program sum
# A real ROCm on this machine must not answer in the simulator's place.
library=$(loaded_from sum librccl)
[[ -z $library || $library -ef $ROCM_PATH/lib/librccl.so.1 ]] || fail "sum does not load the librccl in $ROCM_PATH, but $library"

pick devices 2 8
simulate_gpus "$devices"
run ./sum --devices "$devices"
lines=()
for ((device = 0; device < devices; device++)); do
  lines+=("Device $device: allreduce result $((10 * devices * (devices + 1) / 2))")
done
expect_lines Device "${lines[@]}"

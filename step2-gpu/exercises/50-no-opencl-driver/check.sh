# shellcheck source=/dev/null
. "$COURSE/step2-gpu/exercises/stand-in-gpus/use.sh"
cargo_build
pick gpus 1 4
stand_in_gpus nvidia "$gpus"
pick release 100 999
driver=$PWD/opt/gpu-driver-$release
mkdir -p "$driver/etc/OpenCL/vendors"
cp "$POCL_ICD" "$driver/etc/OpenCL/vendors/vendor.icd"
unset OCL_ICD_VENDORS OCL_ICD_FILENAMES

needs_node
script run.sh "$driver"
lines=()
for ((gpu = 0; gpu < gpus; gpu++)); do lines+=("Found a GPU at $(bus_id "$gpu")"); done
expect_lines Found "${lines[@]}"

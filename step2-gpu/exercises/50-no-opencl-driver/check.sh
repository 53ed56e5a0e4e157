cargo_build
pick gpus 1 4
opencl_gpus nvidia "$gpus"
pick release 100 999
driver=$PWD/opt/gpu-driver-$release
mkdir -p "$driver/etc/OpenCL/vendors"
cp "$POCL_ICD" "$driver/etc/OpenCL/vendors/vendor.icd"
unset OCL_ICD_VENDORS OCL_ICD_FILENAMES

needs_node
script run.sh "$driver"
lines=()
for ((gpu = 0; gpu < gpus; gpu++)); do lines+=("Found a GPU at $(opencl_bus_id "$gpu")"); done
expect_lines Found "${lines[@]}"

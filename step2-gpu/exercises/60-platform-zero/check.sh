cargo_build
opencl_gpus nvidia 1
# A letter for each platform: g has the GPU, c the CPU, and - nothing.
pick_one gpu_last cg c-g -cg
pick_one gpu_first gc g-c
pick_one gpu_denied -c -c-
for platforms in "$gpu_last" "$gpu_first" -gc "$gpu_denied"; do
  letter=c kind=CPU
  [[ $platforms != *g* ]] || letter=g kind=GPU
  before=${platforms%%"$letter"*}
  STAND_IN_PLATFORMS=$platforms on_device ./program
  expect_said "Opened OpenCL $kind ${#before}:0" "on this machine the choice is the $kind of platform ${#before}"
done

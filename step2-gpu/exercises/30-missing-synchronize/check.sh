cargo_build
simulate_gpus 1
export BOOTCAMP_SIMULATOR_IDLE_WORK=off
pick ticket 1000 9999
on_device ./program "$ticket"
lines=()
for thread in 0 1 2 3; do lines+=("Hello from device thread $thread, ticket $((ticket + thread))"); done
expect_lines "Hello from device" "${lines[@]}"
[[ $out == *$'\n'"Goodbye from the CPU" ]] || fail "the CPU's goodbye must be the last line"
expect_kernels 1

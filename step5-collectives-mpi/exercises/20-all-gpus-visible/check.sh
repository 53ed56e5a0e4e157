cargo_build
simulate_gpus 4
preload nodes.c
pick size 3 4
echo "One node with four GPUs:"
STAND_IN_NODES=1 launch "$size" ./program
expect_own_gpus "$size"

echo "Two nodes with two GPUs each, and the ranks dealt out in turn:"
pick_one pair 0,1 1,2 2,3
CUDA_VISIBLE_DEVICES=$pair STAND_IN_NODES=2 launch $((7 - size)) ./program
expect_own_gpus $((7 - size))

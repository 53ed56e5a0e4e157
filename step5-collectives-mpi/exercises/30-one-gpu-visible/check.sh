cargo_build
simulate_gpus 4
preload nodes.c
pick size 2 3
pick_one binding 0,1,2 3,2,1 2,3,0
echo "Each rank sees only its own GPU:"
STAND_IN_BINDING=$binding STAND_IN_NODES=1 launch "$size" ./program
expect_own_gpus "$size"

echo "Each rank sees both GPUs of its node:"
CUDA_VISIBLE_DEVICES=0,1 STAND_IN_NODES=2 launch $((size + 1)) ./program
expect_own_gpus $((size + 1))

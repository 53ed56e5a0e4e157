// Each integer atomic, from many blocks.
__global__ void update(int* ints, unsigned* counters, unsigned long long* wide) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    atomicAdd(&ints[0], i);
    atomicSub(&ints[1], 2);
    atomicMax(&ints[2], i);
    atomicMin(&ints[3], -i);
    atomicOr(&ints[4], 1 << i % 20);
    atomicXor(&ints[5], i * 7);
    atomicAnd(&ints[6], ~(i & 2));
    atomicExch(&ints[7], 42);
    atomicInc(&counters[0], 16);
    atomicDec(&counters[1], 136);
    atomicAdd(wide, 1ull << 22);
}

void run() {
    int* ints = counting<int>(8);
    unsigned* counters = zeros<unsigned>(2);
    unsigned long long* wide = zeros<unsigned long long>(1);
    update<<<10, 150>>>(ints, counters, wide);
    print("ints", ints, 8);
    print("counters", counters, 2);
    print("wide", wide, 1);
}

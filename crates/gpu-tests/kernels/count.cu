// Adds 1 to each value, `rounds` times. `volatile` keeps the loop, so the kernel can be made slow.
extern "C" __global__ void count(volatile float* values, int rounds) {
    for (int round = 0; round < rounds; round++) values[threadIdx.x] = values[threadIdx.x] + 1;
}

// For CUDA and HIP.

// y = a * x + y. A thread takes four floats at once, as 4-byte loads cannot keep the memory busy.
extern "C" __global__ void saxpy(float a, const float4* __restrict__ x, float4* __restrict__ y, unsigned quads) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= quads) return;
    float4 from = x[i], to = y[i];
    y[i] = make_float4(a * from.x + to.x, a * from.y + to.y, a * from.z + to.z, a * from.w + to.w);
}

// 32 independent chains of FMAs. The compiler cannot know a and b, so it cannot optimise any away.
extern "C" __global__ void fma_chains(float a, float b, int rounds, float* sums) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    float chains[32], sum = 0;
    for (int chain = 0; chain < 32; chain++) chains[chain] = chain + (int)(i % 8);
#pragma unroll 8
    for (int round = 0; round < rounds; round++) {
#pragma unroll
        for (int chain = 0; chain < 32; chain++) chains[chain] = fmaf(chains[chain], a, b);
    }
    for (int chain = 0; chain < 32; chain++) sum += chains[chain];
    sums[i] = sum;
}

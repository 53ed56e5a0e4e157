// Atomic sums of halves, which are exact in any order while they stay small.
__global__ void add(__half2* pair, __half* neighbours) {
    atomicAdd(pair, __floats2half2_rn(1, -0.5f));
    atomicAdd(&neighbours[threadIdx.x % 2], __int2half_rn(threadIdx.x));
}
__global__ void widen(const __half* halves, float* out) { out[threadIdx.x] = __half2float(halves[threadIdx.x]); }

void run() {
    __half* halves = zeros<__half>(4);
    float* out = zeros<float>(4);
    add<<<2, 40>>>((__half2*)halves, halves + 2);
    widen<<<1, 4>>>(halves, out);
    print("out", out, 4);
}

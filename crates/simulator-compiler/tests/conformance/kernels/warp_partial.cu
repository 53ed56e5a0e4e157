// Only the lanes in the mask take part in a shuffle.
__global__ void shuffle(int* out) {
    auto mask = __ballot_sync(ALL_LANES, threadIdx.x < 10);
    if (threadIdx.x < 10) out[threadIdx.x] = __shfl_sync(mask, (int)threadIdx.x * 2, 9 - threadIdx.x);
}

void run() {
    int* out = zeros<int>(12);
    shuffle<<<1, 64>>>(out);
    print("out", out, 12);
}

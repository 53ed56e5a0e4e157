// A tree reduction in static shared memory, of which each block has its own.
__global__ void sum(const int* in, int* out) {
    __shared__ int partial[256];
    partial[threadIdx.x] = in[blockIdx.x * 256 + threadIdx.x];
    for (int half = 128; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half) partial[threadIdx.x] += partial[threadIdx.x + half];
    }
    if (threadIdx.x == 0) out[blockIdx.x] = partial[0];
}

void run() {
    int *in = counting<int>(1024), *out = zeros<int>(4);
    sum<<<4, 256>>>(in, out);
    print("sums", out, 4);
}

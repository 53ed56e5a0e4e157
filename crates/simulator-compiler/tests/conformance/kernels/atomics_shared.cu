// Atomics on shared memory are no race.
__global__ void histogram(int* out) {
    __shared__ int bins[7];
    if (threadIdx.x < 7) bins[threadIdx.x] = 0;
    __syncthreads();
    atomicAdd(&bins[threadIdx.x * threadIdx.x % 7], 1);
    __syncthreads();
    if (threadIdx.x < 7) atomicAdd(&out[threadIdx.x], bins[threadIdx.x]);
}

void run() {
    int* out = zeros<int>(7);
    histogram<<<3, 200>>>(out);
    print("bins", out, 7);
}

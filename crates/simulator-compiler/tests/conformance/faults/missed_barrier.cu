// Half of the block never reaches the barrier.
__global__ void diverge(int* values) {
    if (threadIdx.x < 64) __syncthreads();
    values[threadIdx.x] = 1;
}

void run() {
    diverge<<<1, 128>>>(zeros<int>(128));
    SHOW(cudaDeviceSynchronize());
}

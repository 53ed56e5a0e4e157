// The launch forgets the size of the dynamic shared memory.
__global__ void reverse(int* values) {
    extern __shared__ int scratch[];
    scratch[threadIdx.x * 8] = values[threadIdx.x];
    __syncthreads();
    values[threadIdx.x] = scratch[(blockDim.x - 1 - threadIdx.x) * 8];
}

void run() {
    reverse<<<1, 1024>>>(zeros<int>(1024));
    SHOW(cudaDeviceSynchronize());
}

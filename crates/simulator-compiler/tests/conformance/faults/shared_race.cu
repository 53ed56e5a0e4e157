// The barrier between the write and the read is missing.
__global__ void reverse(int* values) {
    __shared__ int scratch[128];
    scratch[threadIdx.x] = values[threadIdx.x];
    values[threadIdx.x] = scratch[127 - threadIdx.x];
}

void run() {
    reverse<<<1, 128>>>(zeros<int>(128));
    SHOW(cudaDeviceSynchronize());
}

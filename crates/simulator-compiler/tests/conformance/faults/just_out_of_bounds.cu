// The usual missing `if (i < n)`.
__global__ void fill(int* values) { values[threadIdx.x] = 1; }

void run() {
    fill<<<1, 128>>>(zeros<int>(100));
    SHOW(cudaDeviceSynchronize());
}

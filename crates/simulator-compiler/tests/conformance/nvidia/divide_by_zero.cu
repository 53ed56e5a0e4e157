// An integer division by zero does not stop a kernel. Its result is unspecified.
__global__ void divide(int* values) { values[1] = 7 / values[0] + 7 % values[2]; }

void run() {
    divide<<<1, 1>>>(zeros<int>(3));
    SHOW(cudaDeviceSynchronize());
}

// A reset frees the device's memory, and gives __device__ data its initial value.
__device__ int counter = 1;

__global__ void count(int* out) { *out = ++counter; }

void run() {
    int* before = zeros<int>(1);
    count<<<1, 1>>>(before);
    print("before", before, 1);
    SHOW(cudaDeviceReset());
    SHOW(cudaFree(before));
    (void)cudaGetLastError();
    int* after = zeros<int>(1);
    count<<<1, 1>>>(after);
    print("after", after, 1);
}

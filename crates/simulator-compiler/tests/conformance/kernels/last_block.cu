// With a fence and a counter, the last block to finish adds up the results of all.
__device__ unsigned finished;

__global__ void sum(volatile int* partial, int* total) {
    partial[blockIdx.x] = blockIdx.x * blockIdx.x;
    __threadfence();
    if (atomicAdd(&finished, 1u) == gridDim.x - 1)
        for (unsigned block = 0; block < gridDim.x; block++) *total += partial[block];
}

void run() {
    int *partial = zeros<int>(50), *total = zeros<int>(1);
    sum<<<50, 1>>>(partial, total);
    print("total", total, 1);
}

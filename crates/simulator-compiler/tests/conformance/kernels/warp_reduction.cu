// A sum of doubles by shuffles, at the vendor's warp size, in a two-dimensional block.
__global__ void sum(double* total) {
    int thread = threadIdx.y * blockDim.x + threadIdx.x;
    double value = thread + 0.5;
    for (int distance = warpSize / 2; distance > 0; distance /= 2) value += __shfl_down_sync(ALL_LANES, value, distance);
    if (thread % warpSize == 0) atomicAdd(total, value);
}

void run() {
    double* total = zeros<double>(1);
    sum<<<2, dim3(16, 8)>>>(total);
    print("total", total, 1);
}

// __syncwarp orders shared memory within a warp.
__global__ void swap_neighbours(int* out) {
    __shared__ int values[64];
    values[threadIdx.x] = threadIdx.x;
    __syncwarp();
    out[threadIdx.x] = values[threadIdx.x ^ 1];
}

void run() {
    int* out = zeros<int>(64);
    swap_neighbours<<<1, 64>>>(out);
    print("out", out, 64);
}

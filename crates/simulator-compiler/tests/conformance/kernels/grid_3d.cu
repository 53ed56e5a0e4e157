// Every thread of a three-dimensional launch runs once, with its own indices.
__global__ void number(int* out) {
    int block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    int thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    out[block * blockDim.x * blockDim.y * blockDim.z + thread] +=
        blockIdx.z * 100000 + blockIdx.y * 10000 + blockIdx.x * 1000 + threadIdx.z * 100 + threadIdx.y * 10 + threadIdx.x;
}

void run() {
    int* out = zeros<int>(144);
    number<<<dim3(2, 3, 2), dim3(3, 2, 2)>>>(out);
    print("indices", out, 144);
}

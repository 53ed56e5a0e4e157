// For CUDA and HIP, launched as one block.
__global__ void squares(int* values) {
    int i = threadIdx.x;
    values[i] = i * i;
}

// For CUDA and HIP. The last block may have more threads than there are values left.
extern "C" __global__ void fill(float* values, int count, int rank) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i == 0) printf("Hello from the kernel of rank %d\n", rank);
    if (i < count) values[i] = 1.0f;
}

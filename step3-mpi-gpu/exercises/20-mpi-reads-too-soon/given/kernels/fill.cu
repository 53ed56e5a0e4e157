extern "C" __global__ void fill(float* values, float value) {
    values[blockIdx.x * blockDim.x + threadIdx.x] = value;
}

// A five-point stencil and a block reduction. opencl.cpp has the same two for PoCL.
#include "measure.h"

__global__ void stencil(const float* in, float* out, int side) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < 1 || y < 1 || x >= side - 1 || y >= side - 1) return;
    int i = y * side + x;
    out[i] = 0.25f * (in[i - 1] + in[i + 1] + in[i - side] + in[i + side]);
}

__global__ void reduce(const float* in, float* sums) {
    __shared__ float partial[BLOCK];
    int thread = threadIdx.x;
    partial[thread] = in[blockIdx.x * blockDim.x + thread];
    __syncthreads();
    for (int stride = blockDim.x / 2; stride > 0; stride /= 2) {
        if (thread < stride) partial[thread] += partial[thread + stride];
        __syncthreads();
    }
    if (thread == 0) sums[blockIdx.x] = partial[0];
}

int main() {
    std::vector<float> in = initial_cells(), out(CELLS), sums(BLOCKS);
    float *device_in, *device_out, *device_sums;
    cudaMalloc(&device_in, 4 * CELLS);
    cudaMalloc(&device_out, 4 * CELLS);
    cudaMalloc(&device_sums, 4 * BLOCKS);
    cudaMemcpy(device_in, in.data(), 4 * CELLS, cudaMemcpyHostToDevice);

    measure("stencil", [&] {
        stencil<<<dim3(SIDE / 32, SIDE / 8), dim3(32, 8)>>>(device_in, device_out, SIDE);
        cudaDeviceSynchronize();
    });
    measure("reduction", [&] {
        reduce<<<BLOCKS, BLOCK>>>(device_in, device_sums);
        cudaDeviceSynchronize();
    });

    cudaMemcpy(out.data(), device_out, 4 * CELLS, cudaMemcpyDeviceToHost);
    cudaMemcpy(sums.data(), device_sums, 4 * BLOCKS, cudaMemcpyDeviceToHost);
    verify(in, out, sums);
}

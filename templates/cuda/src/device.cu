// The kernel, and every call to CUDA.
#include <cuda_runtime.h>

#include <stdexcept>

#include "device.h"

// One time step, with a thread for each cell. The last block may have threads to spare.
__global__ void diffuse(const float* u, float* next, int cells, float rate) {
    size_t i = 1 + (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i <= cells) next[i] = u[i] + rate * (u[i - 1] - 2 * u[i] + u[i + 1]);
}

// A call only returns an error code. Unchecked, the program would go on without the GPU.
#define CHECK(call) check((call), #call)

static void check(cudaError_t code, const std::string& call) {
    if (code != cudaSuccess) throw std::runtime_error(call + ": " + cudaGetErrorString(code));
}

namespace device {

const std::vector<const char*> AWARENESS_QUERIES = {"MPIX_Query_cuda_support"};

std::string select(int local_rank) {
    int visible;
    CHECK(cudaGetDeviceCount(&visible));
    int index = local_rank % visible;  // If the scheduler shows each rank one GPU, this is 0.
    CHECK(cudaSetDevice(index));
    cudaDeviceProp properties;
    CHECK(cudaGetDeviceProperties(&properties, index));
    return "CUDA GPU " + std::to_string(index) + " (" + properties.name + ")";
}

float* allocate(int count) {
    float* memory;
    CHECK(cudaMalloc(&memory, count * sizeof(float)));
    return memory;
}

void release(float* memory) { CHECK(cudaFree(memory)); }

void upload(float* to, const float* from, int count) {
    CHECK(cudaMemcpy(to, from, count * sizeof(float), cudaMemcpyHostToDevice));
}

void download(float* to, const float* from, int count) {
    CHECK(cudaMemcpy(to, from, count * sizeof(float), cudaMemcpyDeviceToHost));
}

void launch_diffuse(const float* u, float* next, int cells, float rate) {
    const int threads = 256, blocks = (cells + threads - 1) / threads;
    diffuse<<<blocks, threads>>>(u, next, cells, rate);
    CHECK(cudaGetLastError());
}

void synchronize() { CHECK(cudaDeviceSynchronize()); }

}  // namespace device

// Squares the numbers below its argument on the last GPU, and prints their sum. The tests turn it
// into HIP by renaming, and into wrong answers by editing.
#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

#define CHECK(call)                                                          \
    if (cudaError_t error = call) {                                          \
        std::fprintf(stderr, "%s: %s\n", #call, cudaGetErrorString(error)); \
        return 1;                                                            \
    }

__global__ void square(long* values, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) values[i] = long(i) * i;
}

int main(int, char** arguments) {
    int count = std::atoi(arguments[1]), gpus = 0;
    CHECK(cudaGetDeviceCount(&gpus));
    CHECK(cudaSetDevice(gpus - 1));
    long *values, sum = 0;
    CHECK(cudaMalloc(&values, count * sizeof(long)));
    square<<<count / 64 + 1, 64>>>(values, count);
    CHECK(cudaGetLastError());
    std::vector<long> copy(count);
    CHECK(cudaMemcpy(copy.data(), values, count * sizeof(long), cudaMemcpyDeviceToHost));
    for (long value : copy) sum += value;
    std::printf("sum %ld\non %d GPU(s)\n", sum, gpus);
}

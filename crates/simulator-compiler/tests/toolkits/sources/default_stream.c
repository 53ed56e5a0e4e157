// Prints whether the default stream waits for another one, and what the last visible GPU is.
#include <cuda_runtime.h>
#include <stdio.h>

int main(void) {
    struct cudaDeviceProp gpu;
    cudaStream_t stream;
    char* byte;
    int count;
    cudaError_t error = cudaGetDeviceCount(&count);
    if (error != cudaSuccess) return puts(cudaGetErrorName(error));

    cudaGetDeviceProperties(&gpu, count - 1);
    printf("%s, bus %d, warps of %d, pools %d; ", gpu.name, gpu.pciBusID, gpu.warpSize, gpu.memoryPoolsSupported);

    cudaMallocHost((void**)&byte, 1);
    cudaStreamCreate(&stream);
    cudaMemsetAsync(byte, 1, 1, stream);
    cudaStreamSynchronize(0);
    puts(*byte == 1 ? "waits" : "does not wait");
}

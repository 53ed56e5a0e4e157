#include <hip/hip_runtime.h>

#include <cstdio>

__global__ void hello() { printf("Hello from the GPU\n"); }

int main() {
    puts("Hello from the CPU");
    hello<<<1, 1>>>();
    hipError_t error = hipGetLastError();
    if (error == hipSuccess) error = hipDeviceSynchronize();
    if (error != hipSuccess) fprintf(stderr, "%s\n", hipGetErrorString(error));
    return error != hipSuccess;
}

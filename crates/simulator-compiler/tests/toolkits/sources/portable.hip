// HIP source that either vendor's compiler takes.
#include <hip/hip_runtime.h>

__global__ void measure(int* size) { *size = warpSize; }

int main() {
    int* size;
    if (hipHostMalloc(&size, sizeof *size) != hipSuccess) return 1;
    hipLaunchKernelGGL(measure, 1, 1, 0, 0, size);
    hipError_t error = hipDeviceSynchronize();
    printf("%s: %d lanes\n", hipGetErrorName(error), *size);
}

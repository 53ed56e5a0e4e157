// Compiled to a file of GPU code, for the programs that load one.
#ifdef __HIP_PLATFORM_AMD__
#include <hip/hip_runtime.h>
#endif

__device__ int offset = 100;

extern "C" __global__ void fill(int* values, char step, double scale) { values[threadIdx.x] = offset + threadIdx.x * step * scale; }

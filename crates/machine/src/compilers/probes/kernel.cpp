#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif

__global__ void mark(int *values) { values[threadIdx.x] = 1; }

int main() { mark<<<1, 4>>>(nullptr); }

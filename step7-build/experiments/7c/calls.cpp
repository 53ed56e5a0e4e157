// Calls HIP's runtime and has no kernel, so any C++ compiler can build it.
#include <hip/hip_runtime.h>

#include <cstdio>

int main() {
    int visible = 0;
    hipError_t code = hipGetDeviceCount(&visible);
    std::printf("%d GPUs (%s)\n", visible, hipGetErrorString(code));
}

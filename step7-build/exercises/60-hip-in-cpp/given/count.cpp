#include <hip/hip_runtime.h>

#include <cstdio>

int main() {
    int visible = 0;
    if (hipError_t code = hipGetDeviceCount(&visible)) {
        std::fprintf(stderr, "error: %s\n", hipGetErrorString(code));
        return 1;
    }
    std::printf("%d GPUs\n", visible);
}

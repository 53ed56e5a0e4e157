#include <stdio.h>

int nvrtcVersion(int* major, int* minor);  // in libnvrtc
int cuInit(unsigned flags);                // in libcuda, as is the next
int cuDeviceGetCount(int* count);

enum { CUDA_ERROR_STUB_LIBRARY = 34 };

int main(void) {
    int major, minor, gpus;
    int code = cuInit(0);
    if (code == 0) code = cuDeviceGetCount(&gpus);
    if (code != 0) {
        // The stub cannot even put its own error into words.
        const char* words = code == CUDA_ERROR_STUB_LIBRARY ? ": CUDA driver is a stub library" : "";
        fprintf(stderr, "error: the driver returned %d%s\n", code, words);
        return 1;
    }
    if (nvrtcVersion(&major, &minor) != 0) return 1;
    printf("NVRTC %d.%d, %d GPUs\n", major, minor, gpus);
    return 0;
}

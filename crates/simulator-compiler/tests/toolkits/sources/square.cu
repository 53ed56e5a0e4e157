// Squares a number in a kernel, with either vendor's runtime.
#ifdef __NVCC__
#define GPU(name) cuda##name
#else
#include <hip/hip_runtime.h>
#define GPU(name) hip##name
#endif
#include <stdio.h>

__global__ void square(int* number) { *number *= *number; }

extern "C" int square_on_gpu(int number) {
    int* on_device;
    (void)GPU(Malloc)(&on_device, sizeof number);
    (void)GPU(Memcpy)(on_device, &number, sizeof number, GPU(MemcpyHostToDevice));
    square<<<1, 1>>>(on_device);
    puts(GPU(GetErrorString)(GPU(GetLastError)()));
    (void)GPU(Memcpy)(&number, on_device, sizeof number, GPU(MemcpyDeviceToHost));
    return number;
}

// launch.h for CUDA and HIP, whose calls differ only in their prefix.
#ifdef WITH_HIP
#include <hip/hip_runtime.h>
#define GPU(name) hip##name
#define API "HIP"
#define PREFIX "hip"
using Properties = hipDeviceProp_t;
#else
#include <cuda_runtime.h>
#define GPU(name) cuda##name
#define API "CUDA"
#define PREFIX "cuda"
using Properties = cudaDeviceProp;
#endif

#include <stdio.h>

#include "../kernels/squares.cu"
#include "launch.h"

// On a failure the program ends, and so nothing is freed.
#define TRY(name, ...)                                        \
    if (GPU(Error_t) code = GPU(name)(__VA_ARGS__)) {         \
        report->failed_call = PREFIX #name;                   \
        report->code = code;                                  \
        report->message = GPU(GetErrorString)(code);          \
        return;                                               \
    }

void run_squares(int, int device, int* values, int count, Report* report) {
    int visible, *on_device;
    Properties properties;
    if (device < 0) device = 0;
    (void)GPU(DriverGetVersion)(&report->driver_version);
    TRY(GetDeviceCount, &visible);
    TRY(SetDevice, device);
    TRY(GetDeviceProperties, &properties, device);
    snprintf(report->device, sizeof report->device, API " GPU %d (%.200s)", device, properties.name);

    TRY(Malloc, &on_device, count * sizeof(int));
    squares<<<1, count>>>(on_device);
    TRY(GetLastError);
    TRY(Memcpy, values, on_device, count * sizeof(int), GPU(MemcpyDeviceToHost));
    TRY(Free, on_device);
}

// A stand-in for the HIP runtime. It has $STAND_IN_GPUS devices, whose memory is the host's.
#include <hip/hip_runtime.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int devices(void) {
    const char* count = getenv("STAND_IN_GPUS");
    return count ? atoi(count) : 0;
}

const char* hipGetErrorString(hipError_t code) {
    switch (code) {
        case hipSuccess: return "no error";
        case hipErrorOutOfMemory: return "out of memory";
        case hipErrorNoDevice: return "no ROCm-capable device is detected";
        default: return "invalid device ordinal";
    }
}

hipError_t hipGetDeviceCount(int* count) {
    *count = devices();
    return *count > 0 ? hipSuccess : hipErrorNoDevice;
}

hipError_t hipSetDevice(int device) { return device >= 0 && device < devices() ? hipSuccess : hipErrorInvalidDevice; }

hipError_t hipDeviceGetPCIBusId(char* text, int length, int device) {
    snprintf(text, length, "0000:%02x:00.0", device + 1);
    return hipSuccess;
}

hipError_t hipMalloc(void** memory, size_t bytes) {
    *memory = malloc(bytes);
    return *memory ? hipSuccess : hipErrorOutOfMemory;
}

hipError_t hipMemcpy(void* to, const void* from, size_t bytes, hipMemcpyKind kind) {
    memcpy(to, from, bytes);
    return hipSuccess;
}

hipError_t hipFree(void* memory) {
    free(memory);
    return hipSuccess;
}

hipError_t hipDeviceSynchronize(void) { return hipSuccess; }

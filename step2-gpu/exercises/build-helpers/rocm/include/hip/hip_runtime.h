// A stand-in for HIP's header: the calls that the C++ versions of steps 4 and 5 make, and no kernels.
#pragma once
#ifndef __HIP_PLATFORM_AMD__
#error("Must define exactly one of __HIP_PLATFORM_AMD__ or __HIP_PLATFORM_NVIDIA__");
#endif
#include <stddef.h>

#define HIP_VERSION 60400000

typedef enum { hipSuccess = 0, hipErrorOutOfMemory = 2, hipErrorNoDevice = 100, hipErrorInvalidDevice = 101 } hipError_t;
typedef enum { hipMemcpyHostToDevice = 1, hipMemcpyDeviceToHost = 2 } hipMemcpyKind;
typedef struct Stream* hipStream_t;

#ifdef __cplusplus
extern "C" {
#endif
const char* hipGetErrorString(hipError_t code);
hipError_t hipGetDeviceCount(int* count);
hipError_t hipSetDevice(int device);
hipError_t hipDeviceGetPCIBusId(char* text, int length, int device);
hipError_t hipMalloc(void** memory, size_t bytes);
hipError_t hipMemcpy(void* to, const void* from, size_t bytes, hipMemcpyKind kind);
hipError_t hipFree(void* memory);
hipError_t hipDeviceSynchronize(void);
#ifdef __cplusplus
}

template <class T>
hipError_t hipMalloc(T** memory, size_t bytes) {
    return hipMalloc(reinterpret_cast<void**>(memory), bytes);
}
#endif

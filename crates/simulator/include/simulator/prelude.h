// The simulator's compiler includes this before any GPU source: it is what the language has built in.
#pragma once
#pragma clang system_header
#include <simulator/basics.h>
#include <stdlib.h>

#include <simulator/atomics.h>
#include <simulator/libc.h>
#include <simulator/math.h>
#include <simulator/threads.h>
#include <simulator/warp.h>

// Clang turns kernel<<<grid, block>>>(…) into a call of the first, and then one of the second.
#ifdef __CUDACC__
#define SIMULATOR_STREAM struct CUstream_st*
#else
#define SIMULATOR_STREAM struct ihipStream_t*
#endif
extern "C" int __hipPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes = 0, SIMULATOR_STREAM stream = 0);
#ifdef __CUDACC__
extern "C" int __simulator_launch(const void*, dim3, dim3, void**, size_t, SIMULATOR_STREAM) __asm__("cudaLaunchKernel");
extern "C" inline __attribute__((visibility("hidden"))) int hipLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t shared_bytes, SIMULATOR_STREAM stream) {
    return __simulator_launch(kernel, grid, block, arguments, shared_bytes, stream);
}
#endif

// The simulator's HIP: the runtime's calls, and what kernels use.
#pragma once
#include <hip/hip_common.h>
#if defined(__HIP_PLATFORM_AMD__) == defined(__HIP_PLATFORM_NVIDIA__)
#error("Must define exactly one of __HIP_PLATFORM_AMD__ or __HIP_PLATFORM_NVIDIA__");
#else
#include <hip/hip_runtime_api.h>
#include <simulator/intrinsics.h>
#include <simulator/math.h>
#include <simulator/vector_types.h>
// Programs rely on the real header to bring these in.
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define HIP_SYMBOL(name) name
#define HIP_DYNAMIC_SHARED(type, name) extern __shared__ type name[];

#ifdef __SIMULATOR__
#define hipLaunchKernelGGL(kernel, ...) SIMULATOR_LAUNCH((kernel), __VA_ARGS__)
#define SIMULATOR_LAUNCH(kernel, grid, block, shared_bytes, stream, ...) \
    do { \
        kernel<<<(grid), (block), (shared_bytes), (stream)>>>(__VA_ARGS__); \
    } while (0)

#define hipThreadIdx_x (threadIdx.x)
#define hipThreadIdx_y (threadIdx.y)
#define hipThreadIdx_z (threadIdx.z)
#define hipBlockIdx_x (blockIdx.x)
#define hipBlockIdx_y (blockIdx.y)
#define hipBlockIdx_z (blockIdx.z)
#define hipBlockDim_x (blockDim.x)
#define hipBlockDim_y (blockDim.y)
#define hipBlockDim_z (blockDim.z)
#define hipGridDim_x (gridDim.x)
#define hipGridDim_y (gridDim.y)
#define hipGridDim_z (gridDim.z)
#endif
#endif

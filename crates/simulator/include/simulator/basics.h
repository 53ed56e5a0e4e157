// The qualifiers and index types of HIP and CUDA. Plain C and C++ can include this.
#pragma once
#include <stddef.h>

#ifdef __SIMULATOR__
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __attribute__((managed))
// Only the limit on threads has an effect. The other arguments are hints about registers.
#define __launch_bounds__(threads, ...) __attribute__((amdgpu_flat_work_group_size(1, threads)))
#else
#define __host__
#define __device__
#define __global__
#define __shared__
#define __constant__
#define __managed__
#define __launch_bounds__(...)
#endif
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __grid_constant__

// With no debug information of their own, our functions are reported at the line that calls them.
#define SIMULATOR_DEVICE static inline __attribute__((always_inline, nodebug)) __device__

typedef struct uint3 {
    unsigned x, y, z;
#if defined(__HIP_PLATFORM_AMD__) && defined(__cplusplus)
    uint3() = default;
    constexpr explicit uint3(unsigned all) : x(all), y(all), z(all) {}
    constexpr uint3(unsigned a, unsigned b, unsigned c) : x(a), y(b), z(c) {}
#endif
} uint3;

typedef struct dim3 {
    unsigned x, y, z;
#ifdef __cplusplus
    constexpr dim3(unsigned width = 1, unsigned height = 1, unsigned depth = 1) : x(width), y(height), z(depth) {}
    constexpr dim3(uint3 size) : x(size.x), y(size.y), z(size.z) {}
    constexpr operator uint3() const { return uint3{x, y, z}; }
#endif
} dim3;

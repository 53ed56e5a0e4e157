// The simulator's CUDA: the runtime's calls, and what kernels use. Its nvcc includes this by itself.
// Programs test for this guard's name, to see whether the calls are there.
#ifndef __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_H__
#include <cuda_runtime_api.h>
#include <simulator/intrinsics.h>
#include <simulator/math.h>
#include <simulator/vector_types.h>
// Programs rely on the real header to bring these in.
#include <limits.h>
#ifdef __CUDACC__
#include <string.h>
#include <time.h>
#endif

#ifdef __cplusplus
static inline cudaError_t cudaEventCreate(cudaEvent_t* event, unsigned flags) { return cudaEventCreateWithFlags(event, flags); }
template <class F> cudaError_t cudaFuncSetCacheConfig(F* kernel, cudaFuncCache preference) {
    return cudaFuncSetCacheConfig((const void*)kernel, preference);
}
#endif
#endif

// The calls of the simulator's CUDA runtime. Those that HIP has too are in simulator/runtime_api.h.
#ifndef __CUDA_RUNTIME_API_H__
#define __CUDA_RUNTIME_API_H__
#include <driver_types.h>
#include <simulator/basics.h>

#define CUDART_VERSION 13000

#ifdef __cplusplus
extern "C" {
#endif

#pragma push_macro("GPU")
#undef GPU
#define GPU(name) cuda##name
#define GPU_MAKE(name) make_cuda##name
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define GPU_PER_THREAD_DEFAULT_STREAM
#endif
#include <simulator/runtime_api.h>
#undef GPU_MAKE
#pragma pop_macro("GPU")

typedef struct cudaPointerAttributes {
    cudaMemoryType type;
    int device;
    void *devicePointer, *hostPointer;
    long reserved[8];
} cudaPointerAttributes;

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device);
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device);
cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit);
cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value);
cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache preference);
cudaError_t cudaFuncSetCacheConfig(const void* kernel, cudaFuncCache preference);
cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* address);
cudaError_t cudaMemPrefetchAsync(const void* address, size_t bytes, cudaMemLocation to, unsigned flags, cudaStream_t stream SIMULATOR_DEFAULT(0));
cudaError_t cudaMemAdvise(const void* address, size_t bytes, cudaMemoryAdvise advice, cudaMemLocation location);
cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID attribute, const cudaStreamAttrValue* value);
cudaError_t cudaCtxResetPersistingL2Cache(void);

#ifdef __cplusplus
}
#endif
#endif

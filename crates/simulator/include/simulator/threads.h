// A thread's place in its grid, and how it waits for the others.
#pragma once
#include <simulator/basics.h>

#ifdef __SIMULATOR_DEVICE_PASS__
// The runtime sets these. They are ordinary variables, so a debugger can print them.
__attribute__((weak, used)) __device__ uint3 threadIdx, blockIdx;
__attribute__((weak, used)) __device__ dim3 blockDim, gridDim;
#else
extern const __device__ uint3 threadIdx, blockIdx;
extern const __device__ dim3 blockDim, gridDim;
#endif

extern "C" {
// The compiler replaces each use of this with a record of the caller's file and line.
extern __device__ char __simulator_site[];
// The optimiser must not join the barriers of two branches, or we could not tell that threads part.
__device__ __attribute__((nomerge)) void __simulator_synchronize(const void* site);
__device__ __attribute__((nomerge)) unsigned __simulator_barrier(const void* site, int predicate);
__device__ void __simulator_fence();
__device__ void __simulator_pause();
__device__ long long __simulator_clock();
}

SIMULATOR_DEVICE void __syncthreads() { __simulator_synchronize(__simulator_site); }
SIMULATOR_DEVICE int __syncthreads_count(int predicate) { return __simulator_barrier(__simulator_site, predicate); }
SIMULATOR_DEVICE int __syncthreads_or(int predicate) { return __syncthreads_count(predicate) != 0; }
SIMULATOR_DEVICE int __syncthreads_and(int predicate) { return __syncthreads_count(!predicate) == 0; }

SIMULATOR_DEVICE void __threadfence_block() { __simulator_fence(); }
SIMULATOR_DEVICE void __threadfence() { __simulator_fence(); }
SIMULATOR_DEVICE void __threadfence_system() {
    __simulator_fence();
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

SIMULATOR_DEVICE void __nanosleep(unsigned) { __simulator_pause(); }
SIMULATOR_DEVICE long long clock64() { return __simulator_clock(); }
SIMULATOR_DEVICE long clock() { return __simulator_clock(); }
SIMULATOR_DEVICE void __trap() { __builtin_trap(); }

#ifndef __CUDACC__
SIMULATOR_DEVICE long long wall_clock64() { return __simulator_clock(); }
#define hipThreadIdx_x threadIdx.x
#define hipThreadIdx_y threadIdx.y
#define hipThreadIdx_z threadIdx.z
#define hipBlockIdx_x blockIdx.x
#define hipBlockIdx_y blockIdx.y
#define hipBlockIdx_z blockIdx.z
#define hipBlockDim_x blockDim.x
#define hipBlockDim_y blockDim.y
#define hipBlockDim_z blockDim.z
#define hipGridDim_x gridDim.x
#define hipGridDim_y gridDim.y
#define hipGridDim_z gridDim.z
#endif

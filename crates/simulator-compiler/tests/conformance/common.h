// What every program may use. scripts/conformance includes each program in a namespace of its own, and calls its `run`.
#pragma once
#ifdef __HIP_PLATFORM_AMD__
#include <hip/hip_runtime.h>
#include <hip/hip_cooperative_groups.h>
#include <hip/hip_complex.h>
#include <hip/hip_fp16.h>
#include <rccl/rccl.h>
#include "hip_names.h"
#else
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuComplex.h>
#include <cuda.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <nccl.h>
#define ALL_LANES 0xffffffffu
#define VISIBLE_DEVICES "CUDA_VISIBLE_DEVICES"
#endif
#include <assert.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#include <cmath>
#include <initializer_list>

namespace cg = cooperative_groups;

// The test compares HIP's output only as far as the `|`, since each vendor words its errors differently.
inline void show(const char* call, cudaError_t error) {
    printf("%s -> %d | %s: %s\n", call, error, cudaGetErrorName(error), cudaGetErrorString(error));
}
inline void show(const char* call, ncclResult_t error) { printf("%s -> %d | %s\n", call, error, ncclGetErrorString(error)); }
#ifndef __HIP_PLATFORM_AMD__
inline void show(const char* call, CUresult error) {
    const char *name = "", *text = "";
    cuGetErrorName(error, &name);
    cuGetErrorString(error, &text);
    printf("%s -> %d | %s: %s\n", call, error, name, text);
}
#endif

// Prints a call and its result.
#define SHOW(...) show(#__VA_ARGS__, (__VA_ARGS__))
// Ends the program if a call fails.
#define CHECK(...) \
    do { \
        auto result_ = (__VA_ARGS__); \
        if (result_ != 0) show(#__VA_ARGS__, result_), exit(1); \
    } while (0)
// Prints an expression and its value.
#define VALUE(...) printf("%s = %.17g\n", #__VA_ARGS__, (double)(__VA_ARGS__))
// Launches a kernel, and prints the launch and its error.
#define LAUNCH(...) \
    do { \
        __VA_ARGS__; \
        show(#__VA_ARGS__, cudaGetLastError()); \
    } while (0)

template <class T> T* zeros(size_t count) {
    T* array;
    CHECK(cudaMalloc(&array, count * sizeof(T)));
    CHECK(cudaMemset(array, 0, count * sizeof(T)));
    CHECK(cudaDeviceSynchronize());
    return array;
}

// A device array that holds first, first + 1, and so on.
template <class T> T* counting(size_t count, int first = 0) {
    T *array = zeros<T>(count), *host = new T[count];
    for (size_t i = 0; i < count; i++) host[i] = T(first + (int)i);
    CHECK(cudaMemcpy(array, host, count * sizeof(T), cudaMemcpyHostToDevice));
    CHECK(cudaDeviceSynchronize());
    delete[] host;
    return array;
}

template <class T> T* pinned(size_t count) {
    T* array;
    CHECK(cudaMallocHost((void**)&array, count * sizeof(T)));
    memset(array, 0, count * sizeof(T));
    return array;
}

template <class T> void print_host(const char* label, const T* array, size_t count) {
    printf("%s:", label);
    for (size_t i = 0; i < count; i++) printf(" %.10g", (double)array[i]);
    printf("\n");
}

template <class T> void print(const char* label, const T* array, size_t count) {
    T* host = new T[count];
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(host, array, count * sizeof(T), cudaMemcpyDeviceToHost));
    print_host(label, host, count);
    delete[] host;
}

inline cudaStream_t new_stream(unsigned flags = cudaStreamDefault) {
    cudaStream_t stream;
    CHECK(cudaStreamCreateWithFlags(&stream, flags));
    return stream;
}

inline cudaEvent_t new_event(unsigned flags = cudaEventDefault) {
    cudaEvent_t event;
    CHECK(cudaEventCreateWithFlags(&event, flags));
    return event;
}

__global__ void nothing() {}
__global__ void store(int* target, int value) { *target = value; }
__global__ void copy_one(int* target, const int* source) { *target = *source; }

// It gives up after a second or two, so that no program can occupy a GPU for ever.
__global__ void wait_for_flag(volatile int* flag) {
    for (int i = 0; i < 1 << 20 && !*flag; i++) {}
}

// Holds back a stream until `open` is called, so that a real GPU gives a missing wait the same result on every run.
struct Gate {
    int* flag = pinned<int>(1);
    void hold(cudaStream_t stream) { wait_for_flag<<<1, 1, 0, stream>>>(flag); }
    void open() { *(volatile int*)flag = 1; }
};

// Runs `body` in two processes. Only rank 0 should print.
template <class Body> void in_two_processes(Body body) {
    int channel[2];
    if (pipe(channel) != 0) abort();
    int rank = fork() == 0;
    ncclUniqueId id;
    if (rank == 0) CHECK(ncclGetUniqueId(&id));
    if ((rank == 0 ? write(channel[1], &id, sizeof id) : read(channel[0], &id, sizeof id)) != sizeof id) abort();
    body(rank, id);
    if (rank == 1) exit(0);
    int status;
    wait(&status);
    printf("rank 1's status: %d\n", status);
}

// Runs `body` on two ranks of one communicator. The simulator gives them a GPU each.
// Real NCCL lets them share one if it takes them to be on two hosts.
template <class Body> void on_two_ranks(Body body) {
    setenv("BOOTCAMP_SIMULATED_GPUS", "2", 1);
    setenv("NCCL_HOSTID", "first", 1);
    pthread_atfork(nullptr, nullptr, [] { setenv("NCCL_HOSTID", "second", 1); });
    in_two_processes([&](int rank, ncclUniqueId id) {
        int gpus;
        CHECK(cudaGetDeviceCount(&gpus));
        CHECK(cudaSetDevice(rank % gpus));
        ncclComm_t communicator;
        CHECK(ncclCommInitRank(&communicator, 2, id, rank));
        body(rank, communicator);
        CHECK(cudaDeviceSynchronize());
        CHECK(ncclCommDestroy(communicator));
    });
}

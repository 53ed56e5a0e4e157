// What the tests of NCCL and of MPI share. They are written for HIP, and CUDA_NAMES turns them to CUDA.
#pragma once
#ifdef CUDA_NAMES
#include <nccl.h>
#define GPU(name) cuda##name
#else
#include <rccl/rccl.h>
#define GPU(name) hip##name
#endif

#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <functional>
#include <vector>

#define CHECK(...)                                                              \
    do {                                                                        \
        if (!(__VA_ARGS__)) {                                                   \
            fprintf(stderr, "%s:%d: failed: %s\n", __FILE__, __LINE__, #__VA_ARGS__); \
            _exit(99);                                                          \
        }                                                                       \
    } while (0)
// Success is 0 in HIP, CUDA, NCCL and MPI.
#define OK(...) CHECK((__VA_ARGS__) == 0)

using Ints = std::vector<int>;

// An array on the current device.
template <class T = int>
struct Array {
    T* data;
    size_t size;

    Array(const std::vector<T>& values) : size(values.size()) {
        OK(GPU(Malloc)(&data, size * sizeof(T)));
        OK(GPU(Memcpy)(data, values.data(), size * sizeof(T), GPU(MemcpyHostToDevice)));
        OK(GPU(StreamSynchronize)(0));
    }
    operator T*() const { return data; }

    // The copy waits for the default stream, and for no non-blocking one.
    std::vector<T> read() const {
        std::vector<T> values(size);
        OK(GPU(Memcpy)(values.data(), data, size * sizeof(T), GPU(MemcpyDeviceToHost)));
        return values;
    }
};

// Runs each rank in a process of its own, which needs no launcher.
inline void in_processes(int size, std::function<void(int, ncclUniqueId)> run) {
    // The ranks get the id through a pipe, as a process that has threads must not fork.
    int ids[2];
    OK(pipe(ids));
    ncclUniqueId id;
    for (int rank = 0; rank < size; rank++) {
        if (fork() == 0) {
            CHECK(read(ids[0], &id, sizeof id) == sizeof id);
            run(rank, id);
            exit(0);
        }
    }
    OK(ncclGetUniqueId(&id));
    for (int rank = 0; rank < size; rank++) CHECK(write(ids[1], &id, sizeof id) == sizeof id);
    for (int status; wait(&status) > 0;) OK(status);
}

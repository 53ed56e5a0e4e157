// What the GPU programs share. Each is CUDA, or HIP if AS_HIP is defined, and runs the cases that it is given.
#pragma once
#include <mpi.h>

#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <utility>

#ifdef AS_HIP
#include <hip/hip_runtime.h>
#define GPU(name) hip##name
#define ALLOCATE_PINNED hipHostMalloc
#else
#include <cuda_runtime.h>
#define GPU(name) cuda##name
#define ALLOCATE_PINNED cudaMallocHost
#endif

#define CHECK(call)                                    \
    if (int code = call) {                             \
        printf("line %d: error %d\n", __LINE__, code); \
        exit(1);                                       \
    }

// The rank that this one exchanges with.
static int other;
// Whether each case makes the call that it otherwise lacks.
static bool is_right;

#define EXCHANGE(from, to, count) \
    MPI_Sendrecv(from, count, MPI_FLOAT, other, 0, to, count, MPI_FLOAT, other, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE)

static GPU(Stream_t) stream;

static GPU(Stream_t) new_stream(unsigned flags) {
    GPU(Stream_t) made;
    CHECK(GPU(StreamCreateWithFlags)(&made, flags));
    return made;
}

using Case = std::pair<const char*, void (*)()>;

template <size_t CASES>
static void run_cases(int argc, char** argv, const Case (&cases)[CASES]) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &other);
    other = 1 - other;
    stream = new_stream(GPU(StreamNonBlocking));
    for (int argument = 1; argument < argc; argument++) {
        is_right |= strcmp(argv[argument], "right") == 0;
        size_t i = 0;
        while (i < CASES && strcmp(cases[i].first, argv[argument]) != 0) i++;
        assert(i < CASES || is_right);
        if (i < CASES) cases[i].second();
        CHECK(GPU(DeviceSynchronize)());
    }
    MPI_Finalize();
}

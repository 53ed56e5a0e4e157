// The C baseline that Rust is compared with: bench's host, GPU-aware and NCCL allreduce, timed as in
// src/timing.rs. With -DWITH_CUDA it needs -lcudart -lnccl; without, it has only the host path.
//
//   mpicc -O2 allreduce.c -o allreduce && mpirun -n 2 ./allreduce host 4 1024
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int rank, ranks, count;
static float *input, *output;

static void require(int holds, const char* what) {
    if (holds) return;
    fprintf(stderr, "error: rank %d: %s\n", rank, what);
    MPI_Abort(MPI_COMM_WORLD, 1);
}
#define CHECK(call) require((call) == 0, #call " failed")

static void by_mpi(void) { MPI_Allreduce(input, output, count, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD); }
static void (*allreduce)(void) = by_mpi;

#ifdef WITH_CUDA
#include <cuda_runtime.h>
#include <nccl.h>

static ncclComm_t communicator;

static void by_nccl(void) {
    CHECK(ncclAllReduce(input, output, count, ncclFloat, ncclSum, communicator, 0));
    CHECK(cudaDeviceSynchronize());
}

static void open_gpu(const char* path) {
    int gpus;
    CHECK(cudaGetDeviceCount(&gpus));
    CHECK(cudaSetDevice(rank % gpus));
    if (strcmp(path, "nccl") != 0) return;
    // As `bench --share-gpu` does.
    char own_host[32];
    snprintf(own_host, sizeof own_host, "rank-%d", rank);
    if (ranks > gpus) setenv("NCCL_HOSTID", own_host, 1);
    ncclUniqueId id;
    if (rank == 0) CHECK(ncclGetUniqueId(&id));
    MPI_Bcast(&id, sizeof id, MPI_BYTE, 0, MPI_COMM_WORLD);
    CHECK(ncclCommInitRank(&communicator, ranks, id, rank));
    allreduce = by_nccl;
}

static float* to_gpu(const float* values) {
    float* buffer;
    CHECK(cudaMalloc((void**)&buffer, count * sizeof(float)));
    CHECK(cudaMemcpy(buffer, values, count * sizeof(float), cudaMemcpyDefault));
    CHECK(cudaDeviceSynchronize());
    return buffer;
}

static void from_gpu(float* values, float* buffer) {
    CHECK(cudaMemcpy(values, buffer, count * sizeof(float), cudaMemcpyDefault));
    CHECK(cudaFree(buffer));
}

static void close_gpu(void) {
    if (allreduce == by_nccl) CHECK(ncclCommDestroy(communicator));
}
#else
static void open_gpu(const char* path) { (void)path, require(0, "a path on the GPU needs -DWITH_CUDA"); }
static float* to_gpu(float* values) { return values; }
static void from_gpu(float* values, float* buffer) { (void)values, (void)buffer; }
static void close_gpu(void) {}
#endif

static double time_batch(int calls) {
    MPI_Barrier(MPI_COMM_WORLD);
    double start = MPI_Wtime();
    for (int call = 0; call < calls; call++) allreduce();
    double mine = (MPI_Wtime() - start) / calls, slowest;
    MPI_Allreduce(&mine, &slowest, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return slowest;
}

static int clamp(double value, int least, int most) { return value < least ? least : value > most ? most : value; }
static int ascending(const void* a, const void* b) { return (*(double*)a > *(double*)b) - (*(double*)a < *(double*)b); }

static double median_seconds(void) {
    time_batch(1);
    double per_call = time_batch(1), times[31];
    int warm_up = clamp(0.01 / per_call, 0, 10000);
    if (warm_up > 0) per_call = time_batch(warm_up);
    int batch = clamp(0.002 / per_call, 1, 100000), samples = clamp(0.1 / (per_call * batch), 5, 31);
    for (int sample = 0; sample < samples; sample++) times[sample] = time_batch(batch);
    qsort(times, samples, sizeof *times, ascending);
    return (times[(samples - 1) / 2] + times[samples / 2]) / 2;
}

int main(int argc, char** argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    require(argc > 2, "usage: allreduce host|gpu-aware|nccl BYTES...");
    int on_gpu = strcmp(argv[1], "host") != 0;
    if (on_gpu) open_gpu(argv[1]);

    for (int size = 2; size < argc; size++) {
        count = atol(argv[size]) / sizeof(float);
        float *terms = malloc(count * sizeof(float)), *sums = malloc(count * sizeof(float));
        require(count > 0 && terms && sums, "a size must be at least 4, and fit in memory");
        for (int i = 0; i < count; i++) terms[i] = i % 251 + rank, sums[i] = NAN;
        input = on_gpu ? to_gpu(terms) : terms;
        output = on_gpu ? to_gpu(sums) : sums;

        double median = median_seconds();
        if (on_gpu) from_gpu(terms, input), from_gpu(sums, output);
        for (int i = 0; i < count; i++) require(sums[i] == i % 251 * ranks + ranks * (ranks - 1) / 2, "a sum is wrong");
        if (rank == 0) printf("%s,%s,%.5g\n", argv[1], argv[size], median * 1e6);
        free(terms), free(sums);
    }
    close_gpu();
    return MPI_Finalize();
}

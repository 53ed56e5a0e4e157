#include <hip/hip_runtime_api.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { COUNT = 1024 };

static void check(hipError_t code) {
    if (code == hipSuccess) return;
    fprintf(stderr, "error: %s\n", hipGetErrorString(code));
    MPI_Abort(MPI_COMM_WORLD, 1);
}

int main(int argc, char** argv) {
    MPI_Init(&argc, &argv);
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    float value = argc > 1 ? atof(argv[1]) : 1, on_host[COUNT];
    for (int i = 0; i < COUNT; i++) on_host[i] = (rank + 1) * value;

    void *input, *sums;
    check(hipMalloc(&input, sizeof on_host));
    check(hipMalloc(&sums, sizeof on_host));
    check(hipMemcpy(input, on_host, sizeof on_host, hipMemcpyHostToDevice));
    check(hipDeviceSynchronize());
    MPI_Allreduce(input, sums, COUNT, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD);
    check(hipMemcpy(on_host, sums, sizeof on_host, hipMemcpyDeviceToHost));

    printf("Rank %d: the sums run from %g to %g\n", rank, on_host[0], on_host[COUNT - 1]);
    return MPI_Finalize();
}

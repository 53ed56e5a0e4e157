#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

// The stand-in's hipMalloc and hipMemcpy. Either ends the program if it fails.
float* device_alloc(int count);
void device_copy(float* to, const float* from, int count);

enum { COUNT = 1024 };

int main(int argc, char** argv) {
    MPI_Init(&argc, &argv);
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    float value = argc > 1 ? atof(argv[1]) : 1, on_host[COUNT];
    for (int i = 0; i < COUNT; i++) on_host[i] = (rank + 1) * value;

    float *input = device_alloc(COUNT), *sums = device_alloc(COUNT);
    device_copy(input, on_host, COUNT);
    MPI_Allreduce(input, sums, COUNT, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD);
    device_copy(on_host, sums, COUNT);

    printf("Rank %d: the sums run from %g to %g\n", rank, on_host[0], on_host[COUNT - 1]);
    return MPI_Finalize();
}

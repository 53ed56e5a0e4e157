// With STAND_IN_GPU_AWARE=1, lets this machine's MPI_Allreduce read the stand-in's device memory.
// Like a real GPU-aware MPI, it waits for no kernel.
#include <mpi.h>
#include <stdio.h>

#include "opencl-gpus.h"

int MPIX_Query_cuda_support(void) {
    const char* aware = getenv("STAND_IN_GPU_AWARE");
    return aware && *aware == '1';
}

int MPI_Allreduce(const void* send, void* receive, int count, MPI_Datatype type, MPI_Op op, MPI_Comm ranks) {
    if (MPIX_Query_cuda_support() && behind(receive) != receive) {
        fputs("stand-in MPI: summing in device memory\n", stderr);
        return PMPI_Allreduce(behind(send), behind(receive), count, type, op, ranks);
    }
    return PMPI_Allreduce(send, receive, count, type, op, ranks);
}

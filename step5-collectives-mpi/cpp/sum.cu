// Step 5 in CUDA: a GPU for each rank. MPI introduces the ranks to each other, and NCCL sums.
#include <cuda_runtime.h>
#include <mpi.h>
#include <nccl.h>

#include "report.h"

int main(int argc, char** argv) {
    MPI_Init(&argc, &argv);
    Rank me = locate_rank();

    int visible;
    char bus_id[32];
    CHECK(cudaGetDeviceCount(&visible));
    int device = me.local_rank % visible;  // 0, if the scheduler shows each rank only its own
    CHECK(cudaSetDevice(device));
    CHECK(cudaDeviceGetPCIBusId(bus_id, sizeof bus_id, device));
    report_binding(me, device, bus_id);

    ncclUniqueId id;
    ncclComm_t comm;
    if (me.rank == 0) CHECK(ncclGetUniqueId(&id));
    MPI_Bcast(&id, sizeof id, MPI_BYTE, 0, MPI_COMM_WORLD);
    CHECK(ncclCommInitRank(&comm, me.size, id, me.rank));

    float value = (me.rank + 1) * 10.0f, *buffer;
    CHECK(cudaMalloc(&buffer, sizeof value));
    CHECK(cudaMemcpy(buffer, &value, sizeof value, cudaMemcpyHostToDevice));
    CHECK(ncclAllReduce(buffer, buffer, 1, ncclFloat, ncclSum, comm, 0));
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaMemcpy(&value, buffer, sizeof value, cudaMemcpyDeviceToHost));
    verify(me, value);

    CHECK(ncclCommDestroy(comm));
    CHECK(cudaFree(buffer));
    MPI_Finalize();
}

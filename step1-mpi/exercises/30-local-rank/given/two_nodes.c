// A stand-in for a job on two nodes, loaded ahead of MPI. PLACEMENT=01101 puts ranks 0 and 3 on node0.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

static int node(void) {
    int rank;
    PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
    return getenv("PLACEMENT")[rank] - '0';
}

int MPI_Comm_split_type(MPI_Comm all, int type, int key, MPI_Info info, MPI_Comm* part) {
    return PMPI_Comm_split(all, node(), key, part);
}

int MPI_Get_processor_name(char* name, int* length) {
    *length = sprintf(name, "node%d", node());
    return MPI_SUCCESS;
}

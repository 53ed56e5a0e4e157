// A profiler of the usual kind, which defines MPI_ functions and calls the PMPI_ ones.
#include <mpi.h>
#include <stdio.h>

static int exchanges, frees;

int MPI_Sendrecv(const void* send, int send_count, MPI_Datatype send_type, int to, int send_tag,
                 void* receive, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm,
                 MPI_Status* status) {
    exchanges++;
    return PMPI_Sendrecv(send, send_count, send_type, to, send_tag, receive, count, type, from, tag, comm,
                         status);
}

int MPI_Type_free(MPI_Datatype* type) {
    frees++;
    return PMPI_Type_free(type);
}

int MPI_Finalize(void) {
    printf("the tool saw %d exchanges and %d frees\n", exchanges, frees);
    return PMPI_Finalize();
}

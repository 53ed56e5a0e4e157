// Loaded ahead of MPI. The standard lets any send wait for its receive, and now each one does.
#include <mpi.h>

int MPI_Send(const void* data, int count, MPI_Datatype type, int to, int tag, MPI_Comm ranks) {
    return PMPI_Ssend(data, count, type, to, tag, ranks);
}

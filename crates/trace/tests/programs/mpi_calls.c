// Each kind of MPI call, used rightly and wrongly. The argument names the case, and all run on 4 ranks.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int rank, next, previous;

static void faulty_message(void) {
    int number = 1;
    float real;
    if (rank == 0) MPI_Send(&number, 1, MPI_INT, 1, 0, MPI_COMM_WORLD);  // int sent
    if (rank == 1) MPI_Recv(&real, 1, MPI_FLOAT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

int main(int argc, char** argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    next = (rank + 1) % 4, previous = (rank + 3) % 4;
    faulty_message();
    MPI_Finalize();
}

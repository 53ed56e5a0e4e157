// Rank 0 prints the job's size, its arguments and its input. The first argument is the exit status.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char** argv) {
    int rank, size;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (rank == 0) {
        printf("%d ranks:", size);
        for (int i = 1; i < argc; i++) printf("[%s]", argv[i]);
        for (int byte; (byte = getchar()) != EOF;) putchar(byte);
    }
    MPI_Finalize();
    return argc > 1 ? atoi(argv[1]) : 0;
}

// Jobs whose messages, lines and slow rank are known. The argument chooses one.
#include <mpi.h>
#include <string.h>
#include <unistd.h>

static int rank, size;
static double out[1000], in[1000];

// In each of 5 steps, rank r sends 100 (r + 1) doubles to the next rank.
static void ring(void) {
    for (int step = 0; step < 5; step++) {
        MPI_Request request;
        int next = (rank + 1) % size, previous = (rank + size - 1) % size;
        MPI_Irecv(in, 1000, MPI_DOUBLE, previous, 0, MPI_COMM_WORLD, &request); // receive
        MPI_Send(out, 100 * (rank + 1), MPI_DOUBLE, next, 0, MPI_COMM_WORLD); // send
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        MPI_Allreduce(out, in, 3, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD); // sum
    }
}

// Rank 1 is slow, and each later rank waits only for the one before it.
static void chain(void) {
    if (rank == 1) usleep(1500000);
    if (rank > 1) MPI_Recv(in, 1, MPI_DOUBLE, rank - 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE); // wait
    if (rank > 0 && rank + 1 < size) MPI_Send(out, 1, MPI_DOUBLE, rank + 1, 0, MPI_COMM_WORLD);
}

static void deadlock(void) {
    MPI_Recv(in, 1, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE); // stuck
}

static void from_strange_file(void);

int main(int argc, char** argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (!strcmp(argv[1], "ring")) ring();
    if (!strcmp(argv[1], "chain")) chain();
    if (!strcmp(argv[1], "deadlock")) deadlock();
    if (!strcmp(argv[1], "strange")) ring(), from_strange_file();
    MPI_Finalize();
}

// The name has markup, quotes, U+2028 and a byte that is not UTF-8.
#line 1 "</script><!--<img src=x onerror=alert(1)>\"'\342\200\250\377.c"
static void from_strange_file(void) { MPI_Barrier(MPI_COMM_WORLD); }

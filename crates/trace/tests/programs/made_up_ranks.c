// Plays the ranks of a solver one after another, each in a process that writes its own record.
// The arguments are the number of ranks, the number of steps, and whether the last step deadlocks.
#include <stdbool.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

// made_up_mpi.c has these.
void init(int rank, int size);
void irecv(double* buffer, int source);
void isend(double* buffer, int destination);
void waitall(bool hangs);
void allreduce(double* term, double* sum, bool hangs);
void finalize(void);

static void solve(int rank, int size, int steps, bool deadlocks) {
    double halos[2], edges[2], residual, norm;
    int above = (rank + size - 1) % size, below = (rank + 1) % size;
    init(rank, size);
    for (int step = 1; step <= steps; step++) {
        // Rank 0 leaves out its last send to rank 1.
        bool is_faulty = deadlocks && step == steps;
        irecv(&halos[0], above);
        irecv(&halos[1], below);
        isend(&edges[0], above);
        if (!is_faulty || rank != 0) isend(&edges[1], below);
        waitall(is_faulty && rank == 1);
        allreduce(&residual, &norm, is_faulty);
    }
    finalize();
    exit(0);
}

int main(int argc, char** argv) {
    if (argc != 4) return 2;
    int size = atoi(argv[1]), status = 0;
    for (int rank = 0; rank < size && status == 0; rank++) {
        if (fork() == 0) solve(rank, size, atoi(argv[2]), atoi(argv[3]));
        if (wait(&status) < 0) return 1;
    }
    return status != 0;
}

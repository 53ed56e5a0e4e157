// The heat equation on a ring of ranks. The argument plants one bug; each has a marker on its line.
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { CELLS = 64, STEPS = 20 };
static const char* bug = "";

static int planted(const char* name) { return strcmp(bug, name) == 0; }

static void exchange(double* u, int left, int right) {
    MPI_Request requests[2];
    MPI_Status statuses[2];
    if (planted("deadlock")) {
        MPI_Recv(&u[0], 1, MPI_DOUBLE, left, 7, MPI_COMM_WORLD, MPI_STATUS_IGNORE); // @deadlock
    }
    MPI_Irecv(&u[0], 1, MPI_DOUBLE, left, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Irecv(&u[CELLS + 1], 1, MPI_DOUBLE, right, 1, MPI_COMM_WORLD, &requests[1]);
    MPI_Send(&u[CELLS], 1, MPI_DOUBLE, right, 0, MPI_COMM_WORLD);
    MPI_Send(&u[1], planted("count") ? 2 : 1, MPI_DOUBLE, left, 1, MPI_COMM_WORLD); // @count
    MPI_Waitall(2, requests, statuses);
}

// Never returns. A test stops the job once it reads the text, so all of this is on one line.
static void converge(void) { puts("converging"); fflush(stdout); for (;;) usleep(1000); } // @slow

int main(int argc, char** argv) {
    MPI_Init(&argc, &argv);
    int rank, size;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    bug = argc > 1 ? argv[1] : "";
    int left = (rank + size - 1) % size, right = (rank + 1) % size, is_last = rank == size - 1;
    if (is_last) {
        printf("solving on %d ranks\n", size);
        fprintf(stderr, "a line on standard error\n");
        fflush(stdout);
    }

    double u[CELLS + 2] = {0}, next[CELLS + 2] = {0}, heat = 0, total;
    u[1] = rank == 0 ? 100 : 0;
    if (planted("input") && rank == 0) {
        puts("How hot?");
        if (scanf("%lf", &u[1]) != 1) MPI_Abort(MPI_COMM_WORLD, 2);
    }
    for (int step = 0; step < STEPS; step++) {
        exchange(u, left, right);
        for (int i = 1; i <= CELLS; i++) next[i] = u[i] + 0.25 * (u[i - 1] - 2 * u[i] + u[i + 1]);
        memcpy(u, next, sizeof u);
    }
    for (int i = 1; i <= CELLS; i++) heat += u[i];

    if (planted("crash") && is_last) *(volatile double*)argv[argc] = heat; // @crash
    if (planted("killed") && is_last) raise(SIGKILL);
    if (planted("slow") && is_last) converge();
    if (planted("unreceived") && is_last) MPI_Send(&heat, 1, MPI_DOUBLE, 0, 9, MPI_COMM_WORLD); // @unreceived
    if (planted("buffered")) {
        MPI_Send(&heat, 1, MPI_DOUBLE, right, 5, MPI_COMM_WORLD); // @buffered
        MPI_Recv(&total, 1, MPI_DOUBLE, left, 5, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    MPI_Op operation = planted("operation") && is_last ? MPI_MAX : MPI_SUM;
    MPI_Allreduce(&heat, &total, 1, MPI_DOUBLE, operation, MPI_COMM_WORLD); // @operation
    if (rank == 0) printf("total heat %.1f\n", total);
    MPI_Finalize();
    return planted("status") ? 5 : 0;
}

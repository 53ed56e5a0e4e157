// Times MPI calls that move 8 bytes, first in a new process and then after millions of calls.
// scripts/bench-trace runs it with and without `debug`. Each line of output is a name, a tab and a figure.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

// All batches of one round together fit the log.
enum { BATCHES = 9, ITERATIONS = 2000, CALLS_BETWEEN_ROUNDS = 10 * 1000 * 1000 };

static int rank, peer;
static double mine, theirs;

// Each of these returns how many calls it has made.
static int send_and_receive(void) {
    if (rank % 2 == 0) MPI_Send(&mine, 1, MPI_DOUBLE, peer, 0, MPI_COMM_WORLD);
    MPI_Recv(&theirs, 1, MPI_DOUBLE, peer, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (rank % 2 == 1) MPI_Send(&mine, 1, MPI_DOUBLE, peer, 0, MPI_COMM_WORLD);
    return 2;
}

static int start_and_wait(void) {
    MPI_Request requests[2];
    MPI_Irecv(&theirs, 1, MPI_DOUBLE, peer, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Isend(&mine, 1, MPI_DOUBLE, peer, 0, MPI_COMM_WORLD, &requests[1]);
    MPI_Wait(&requests[1], MPI_STATUS_IGNORE);
    MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
    return 4;
}

static int allreduce(void) {
    MPI_Allreduce(&mine, &theirs, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return 1;
}

static int compare(const void* a, const void* b) {
    return (*(const double*)a > *(const double*)b) - (*(const double*)a < *(const double*)b);
}

static void measure(const char* name, const char* round, int (*iteration)(void)) {
    double nanoseconds[BATCHES];
    for (int batch = 0; batch < BATCHES; batch++) {
        int calls = 0;
        double start = MPI_Wtime();
        for (int i = 0; i < ITERATIONS; i++) calls += iteration();
        nanoseconds[batch] = (MPI_Wtime() - start) * 1e9 / calls;
    }
    qsort(nanoseconds, BATCHES, sizeof *nanoseconds, compare);
    if (rank == 0) printf("ns a call: %s, %s\t%.0f\n", name, round, nanoseconds[BATCHES / 2]);
}

static void measure_all(const char* round) {
    measure("Send and Recv", round, send_and_receive);
    measure("Irecv, Isend and Wait", round, start_and_wait);
    measure("Allreduce", round, allreduce);
}

static void print_peak_memory(void) {
    FILE* status = fopen("/proc/self/status", "r");
    long kib;
    for (char line[256]; status && fgets(line, sizeof line, status);)
        if (sscanf(line, "VmHWM: %ld", &kib) == 1) printf("KiB resident at the peak\t%ld\n", kib);
    if (status) fclose(status);
}

int main(int argc, char** argv) {
    int size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    peer = (rank ^ 1) < size ? rank ^ 1 : rank;

    measure_all("log has room");
    for (int i = 0; i < CALLS_BETWEEN_ROUNDS; i++)
        MPI_Send(&mine, 1, MPI_DOUBLE, MPI_PROC_NULL, 0, MPI_COMM_WORLD);
    measure_all("log is full");
    if (rank == 0) print_peak_memory();
    MPI_Finalize();
    return 0;
}

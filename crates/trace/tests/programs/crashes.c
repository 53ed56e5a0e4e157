// Rank 1 crashes in the way that the argument names, while the others wait for it.
#include <assert.h>
#include <mpi.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

static int* volatile nowhere;
static volatile int zero;
static sigjmp_buf before_fault;

static void store(int value) {
    *nowhere = value;  // null
}

static int descend(int depth) { return depth < 0 ? 0 : descend(depth + 1) + zero; }  // recursion

static void recover(int number) { siglongjmp(before_fault, number); }

static void give_up(int number) {
    puts("the program's own handler ran");
    fflush(stdout);
    signal(number, SIG_DFL);
}

static void crash(const char* how) {
    if (!strcmp(how, "null")) store(1);
    if (!strcmp(how, "recursion")) descend(0);
    if (!strcmp(how, "assert")) assert(zero == 1);  // assert
    if (!strcmp(how, "in-libc")) printf("%zu\n", strlen((char*)nowhere));  // in-libc
    if (!strcmp(how, "in-mpi")) {
        char* page = mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        MPI_Send(page, 64, MPI_CHAR, 0, 0, MPI_COMM_WORLD);  // in-mpi
    }
    if (!strcmp(how, "own-handler")) {
        signal(SIGSEGV, give_up);
        store(1);
    }
    if (!strcmp(how, "handler-removed")) {
        // The library does not wrap this form of `signal`.
        ssignal(SIGABRT, SIG_DFL);
        abort();  // handler-removed
    }
    if (!strcmp(how, "recovers")) {
        signal(SIGSEGV, recover);
        if (!sigsetjmp(before_fault, 1)) store(1);
    }
}

int main(int argc, char** argv) {
    if (!strcmp(argv[1], "before-init")) store(1);
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 1) crash(argv[1]);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Finalize();
}

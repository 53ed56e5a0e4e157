// Programs that put the record's file, its stacks and its watchdog to the test. The first argument
// chooses one.
#include <alloca.h>
#include <mpi.h>
#include <pthread.h>
#include <semaphore.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static int rank;
static char data[1000];

// Its count and its tag are equal, so a torn record of it would show.
static __attribute__((noinline)) void send_nowhere(int number) {
    MPI_Send(data, number % 1000, MPI_BYTE, MPI_PROC_NULL, number % 1000, MPI_COMM_WORLD);  // send
    __asm__ volatile("");
}

static void send_many(int count) {
    for (int i = 0; i < count; i++) send_nowhere(i);
}

static void* wait_for_ever(void* unused) {
    MPI_Request request;
    MPI_Irecv(data, 1, MPI_BYTE, rank, 7, MPI_COMM_WORLD, &request);  // never matched
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    return unused;
}

static void* send_for_ever(void* unused) {
    for (;;) send_many(1000);
    return unused;
}

static void* send_a_few(void* unused) {
    send_many(10);
    return unused;
}

static void* idle_in_a_pool(void* unused) {
    sem_t work;
    sem_init(&work, 0, 0);
    sem_wait(&work);
    return unused;
}

static void* sleep_long(void* unused) {
    sleep(1000);  // thread sleeps
    return unused;
}

static pthread_t start(void* (*routine)(void*)) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, routine, NULL) != 0) abort();
    return thread;
}

// Both calls reach MPI_Send with the same return address and the same frame address.
static __attribute__((noinline)) void two_callers(int bytes) {
    char* volatile scratch = alloca(bytes);
    for (int i = 0; i < 50; i++) {
        send_nowhere(1);                  // often
        if (i % 5 == 0) send_nowhere(2);  // seldom
    }
    scratch[0] = 0;
}

static void start_children(const char* program) {
    for (int crashes = 0; crashes < 2; crashes++) {
        if (fork() == 0) {
            send_many(5);
            if (crashes) raise(SIGKILL);
            exit(9);
        }
        wait(NULL);
    }
    char command[4096];
    snprintf(command, sizeof command, "'%s' helper 2> /dev/null", program);
    if (system(command) == 0) abort();
}

static void post_too_many_requests(void) {
    static MPI_Request requests[17000];
    for (int i = 0; i < 17000; i++) MPI_Irecv(NULL, 0, MPI_BYTE, rank, 1, MPI_COMM_WORLD, &requests[i]);
    for (int i = 0; i < 17000; i++) MPI_Send(NULL, 0, MPI_BYTE, rank, 1, MPI_COMM_WORLD);
    MPI_Waitall(17000, requests, MPI_STATUSES_IGNORE);
}

// It leaves an entry of most kinds, for the tests that damage a record.
static void do_a_bit_of_everything(void) {
    MPI_Comm half;
    MPI_Datatype column;
    int counts[] = {1, 1}, places[] = {0, 1}, values[16] = {0}, gathered[2];
    MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &half);
    MPI_Type_vector(2, 1, 4, MPI_INT, &column);
    MPI_Type_commit(&column);
    MPI_Sendrecv(values, 1, column, rank, 3, values + 8, 2, MPI_INT, MPI_ANY_SOURCE, 3, half,
                 MPI_STATUS_IGNORE);
    MPI_Allgatherv(&rank, 1, MPI_INT, gathered, counts, places, MPI_INT, half);
    MPI_Comm_set_errhandler(half, MPI_ERRORS_RETURN);
    MPI_Send(values, -1, MPI_INT, 0, 0, half);
    wait_for_ever(NULL);
}

static jmp_buf recovery;

static void jump_out(MPI_Comm* communicator, int* error, ...) {
    (void)communicator, (void)error;
    longjmp(recovery, 1);
}

static void recover_from_an_error(void) {
    MPI_Errhandler handler;
    MPI_Comm_create_errhandler(jump_out, &handler);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
    if (setjmp(recovery) == 0) send_nowhere(-1);
    send_nowhere(1);
}

// The frame's first word leads to the caller's frame, and the second is the return address.
static __attribute__((noinline)) void overwrite_return_address(void) {
    ((void* volatile*)__builtin_frame_address(0))[1] = (void*)0x1234;
    send_nowhere(1);
    *(volatile int*)data = *(volatile int*)(size_t)rank;  // smashed
}

static void finalize(void) {
    MPI_Finalize();
}

int main(int argc, char** argv) {
#define IS(name) (strcmp(argv[1], name) == 0)
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    if (IS("helper")) abort();
    if (IS("finalize-at-exit")) atexit(finalize);
    int level;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    if (IS("two-callers")) {
        for (int bytes = 16; bytes <= 32; bytes += 16) two_callers(bytes * argc);
    } else if (IS("many")) {
        send_many(100000);
    } else if (IS("many-then-wait")) {
        send_many(100000);
        wait_for_ever(NULL);
    } else if (IS("small-files")) {
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){1 << 20, 1 << 20});
        send_many(100000);
    } else if (IS("requests")) {
        post_too_many_requests();
    } else if (IS("busy-threads")) {
        for (int i = 0; i < 3; i++) start(send_for_ever);
        pause();
    } else if (IS("brief-threads")) {
        for (int i = 0; i < 300; i++) pthread_join(start(send_a_few), NULL);
    } else if (IS("parked-threads")) {
        start(idle_in_a_pool);
        pthread_join(start(wait_for_ever), NULL);
    } else if (IS("sleeping-thread")) {
        start(sleep_long);
        wait_for_ever(NULL);
    } else if (IS("sleep")) {
        setvbuf(stdout, data, _IOFBF, sizeof data);
        printf("about to sleep\n");
        MPI_Barrier(MPI_COMM_WORLD);
        sleep(1000);  // main sleeps
    } else if (IS("children")) {
        start_children(argv[0]);
        send_many(3);
    } else if (IS("smashed")) {
        overwrite_return_address();
    } else if (IS("null call") || IS("wild call")) {
        void (*volatile function)(void) = IS("null call") ? NULL : (void (*)(void))0x1234;
        function();  // bad pointer
    } else if (IS("longjmp")) {
        recover_from_an_error();
    } else if (IS("truncate")) {
        if (system("for file in record/*.record; do : > $file; done") != 0) abort();
        send_many(100000);
    } else if (IS("many-counts")) {
        static int zeros[4];
        MPI_Datatype types[] = {MPI_INT, MPI_INT, MPI_INT, MPI_INT};
        MPI_Request request;
        MPI_Ialltoallw(data, zeros, zeros, types, data + 500, zeros, zeros, types, MPI_COMM_WORLD, &request);
        pause();
    } else if (IS("everything")) {
        do_a_bit_of_everything();
    } else if (IS("killed")) {
        MPI_Barrier(MPI_COMM_WORLD);  // before the kill
        raise(SIGKILL);
    } else if (IS("exit")) {
        exit(3);  // exit
    } else if (IS("_exit")) {
        _exit(4);  // _exit
    } else if (IS("finalize-at-exit")) {
        return 0;
    }
    MPI_Finalize();
    printf("finished\n");
    if (IS("pthread-exit")) pthread_exit(NULL);
    return 0;
}

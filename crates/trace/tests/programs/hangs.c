// Programs that hang, that only seem to, and that would with no buffering. An argument picks one.
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD
#define IGNORE MPI_STATUS_IGNORE

// No MPI buffers a message of LARGE numbers. A pause is well beyond the stall that `Watch` allows.
enum { LARGE = 1 << 20, PAUSE_SECONDS = 2 };

static int rank, size, next, previous;
static int out[LARGE], in[LARGE];

static void send_one(int to, int tag) {
    MPI_Send(out, 1, MPI_INT, to, tag, WORLD);  // send one
}

static void receive_one(int from, int tag) {
    MPI_Recv(in, 1, MPI_INT, from, tag, WORLD, IGNORE);  // receive one
}

static void compute_for_ever(void) {
    for (puts("computing"), fflush(stdout);;) usleep(1000);  // compute
}

// Each of these deadlocks.

static void receive_before_allreduce(void) {
    if (rank == size - 1) receive_one(0, 7);
    MPI_Allreduce(out, in, 1, MPI_INT, MPI_SUM, WORLD);  // allreduce
}

static void ring(int count) {
    MPI_Send(out, count, MPI_INT, next, 0, WORLD);  // ring send
    MPI_Recv(in, count, MPI_INT, previous, 0, WORLD, IGNORE);
}

static void large_ring(void) { ring(LARGE); }

// Rank 1's first receive has had its message, and only the second lacks one.
static void wrong_tag(void) {
    MPI_Request requests[2];
    if (rank == 0) {
        send_one(1, 6);
        send_one(1, 8);
    } else {
        MPI_Irecv(in, 1, MPI_INT, 0, 6, WORLD, &requests[0]);
        MPI_Irecv(in + 1, 1, MPI_INT, 0, 7, WORLD, &requests[1]);  // irecv 7
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);             // waitall
    }
}

// The steps fill the log, and have more tags than are counted one by one.
static void wrong_tag_after_many_steps(void) {
    for (int tag = 100; tag < 30000; tag++)
        MPI_Sendrecv(out, 1, MPI_INT, rank, tag, in, 1, MPI_INT, rank, tag, WORLD, IGNORE);
    if (rank == 0) send_one(1, 8);
    if (rank == 1) receive_one(0, 7);
}

static void wrong_communicator(void) {
    MPI_Comm copy;
    MPI_Comm_dup(WORLD, &copy);
    if (rank == 0) MPI_Send(out, 1, MPI_INT, 1, 7, copy);
    if (rank == 1) receive_one(0, 7);
}

static void skipped_barrier(void) {
    if (rank == 0) MPI_Barrier(WORLD);  // barrier
}

static void two_of_three(void) {
    if (rank == 2) compute_for_ever();
    receive_one(1 - rank, 7);
}

static void different_roots(void) { MPI_Bcast(in, 1, MPI_INT, next, WORLD); }

// Rank 1 sends nothing and leaves, so only its log shows what it called.
static void different_counts(void) { MPI_Reduce(out, in, 1 - rank, MPI_INT, MPI_SUM, 0, WORLD); }

// Each of these is right, though ranks wait for a while.

// Rank 1 waits for rank 0, which seems to wait for rank 1 but has had its message.
static void waitall_half_done(void) {
    MPI_Request requests[2];
    if (rank == 0) {
        MPI_Irecv(in, 1, MPI_INT, 1, 0, WORLD, &requests[0]);
        MPI_Irecv(in + 1, 1, MPI_INT, 2, 0, WORLD, &requests[1]);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
        send_one(1, 0);
        return;
    }
    if (rank == 2) sleep(PAUSE_SECONDS);
    send_one(0, 0);
    if (rank == 1) receive_one(0, 0);
}

static void slow_sum(void* from, void* to, int* count, MPI_Datatype* type) {
    (void)from, (void)to, (void)count, (void)type;
    sleep(PAUSE_SECONDS);
}

// One rank has left the collective that the other is still in.
static void slow_reduction(void) {
    MPI_Op operation;
    MPI_Op_create(slow_sum, 1, &operation);
    MPI_Reduce(out, in, 1, MPI_INT, operation, 0, WORLD);
    MPI_Barrier(WORLD);
    MPI_Op_free(&operation);
}

static void* send_late(void* unused) {
    sleep(PAUSE_SECONDS);
    send_one(next, 0);
    return unused;
}

static void thread_sends_late(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, send_late, NULL);
    receive_one(previous, 0);
    pthread_join(thread, NULL);
}

// Each of these ends at once.

static void small_ring(void) { ring(1); }

static void ordered_ring(void) {
    if (rank > 0) receive_one(previous, 0);
    send_one(next, 0);
    if (rank == 0) receive_one(previous, 0);
}

static void broadcast_then_send(void) {
    if (rank == 1) receive_one(0, 7);
    MPI_Bcast(in, 1, MPI_INT, 0, WORLD);  // broadcast
    if (rank == 0) send_one(1, 7);
}

// Rank 0 tests its send, and would take rank 1's message meanwhile if the send took longer.
static void test_then_receive(void) {
    if (rank == 1) return ring(1);
    MPI_Request request;
    int is_done;
    MPI_Isend(out, 1, MPI_INT, 1, 0, WORLD, &request);
    MPI_Test(&request, &is_done, IGNORE);
    receive_one(1, 0);
    if (!is_done) MPI_Wait(&request, IGNORE);
}

// This one is ended from outside.

// Once rank 0 has the message, rank 1 is surely inside its call.
static void waits_for_computing_rank(void) {
    if (rank == 1) MPI_Sendrecv(out, 1, MPI_INT, 0, 0, in, 1, MPI_INT, 0, 7, WORLD, IGNORE);  // exchange
    receive_one(1, 0);
    compute_for_ever();
}

#define CASE(name) {#name, name}
static const struct {
    const char* name;
    void (*run)(void);
} cases[] = {
    CASE(receive_before_allreduce),
    CASE(large_ring),
    CASE(wrong_tag),
    CASE(wrong_tag_after_many_steps),
    CASE(wrong_communicator),
    CASE(skipped_barrier),
    CASE(two_of_three),
    CASE(different_roots),
    CASE(different_counts),
    CASE(waitall_half_done),
    CASE(slow_reduction),
    CASE(thread_sends_late),
    CASE(small_ring),
    CASE(ordered_ring),
    CASE(broadcast_then_send),
    CASE(test_then_receive),
    CASE(waits_for_computing_rank),
};

int main(int argc, char** argv) {
    int provided, has_threads = strcmp(argv[1], "thread_sends_late") == 0;
    MPI_Init_thread(&argc, &argv, has_threads ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE, &provided);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &size);
    next = (rank + 1) % size;
    previous = (rank + size - 1) % size;
    MPI_Barrier(WORLD);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        if (strcmp(argv[1], cases[i].name) == 0) cases[i].run();
    MPI_Finalize();  // finalize
}

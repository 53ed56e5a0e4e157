// Wrong uses of MPI, and the right ones that look like them. The argument names the case.
// All are for 3 ranks.
#include <mpi.h>
#include <pthread.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define WORLD MPI_COMM_WORLD
#define IGNORE MPI_STATUS_IGNORE

static int rank;
static int in[64], out[64];
static double reals[64];

struct particle {
    int id;
    double mass;
};

static MPI_Datatype committed(MPI_Datatype type) {
    MPI_Type_commit(&type);
    return type;
}

static MPI_Datatype particle_type(MPI_Datatype mass) {
    MPI_Datatype type, fields[] = {MPI_INT, mass};
    MPI_Aint offsets[] = {offsetof(struct particle, id), offsetof(struct particle, mass)};
    MPI_Type_create_struct(2, (int[]){1, 1}, offsets, fields, &type);
    return committed(type);
}

// A column of an 8 by 8 matrix.
static MPI_Datatype column_type(void) {
    MPI_Datatype type;
    MPI_Type_vector(8, 1, 8, MPI_INT, &type);
    return committed(type);
}

// Joins rank 0 to ranks 1 and 2.
static MPI_Comm intercommunicator(void) {
    MPI_Comm group, both;
    MPI_Comm_split(WORLD, rank > 0, rank, &group);
    MPI_Intercomm_create(group, 0, WORLD, rank == 0, 99, &both);
    return both;
}

// ---- Messages ----

static void truncated(void) {
    if (rank == 0) MPI_Send(out, 8, MPI_INT, 1, 0, WORLD); // long send
    if (rank == 1) MPI_Recv(in, 5, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, IGNORE); // short receive
}

static void types(void) {
    MPI_Datatype particle = particle_type(rank == 0 ? MPI_DOUBLE : MPI_INT64_T);
    for (int step = 0; step < 10; step++) {
        if (rank > 0) MPI_Send(out, 4, MPI_INT, 0, 0, WORLD); // send ints
        for (int other = 0; other < 2 && rank == 0; other++)
            MPI_Recv(in, 4, MPI_FLOAT, MPI_ANY_SOURCE, 0, WORLD, IGNORE); // receive floats
    }
    if (rank == 0) MPI_Send(reals, 3, particle, 1, 1, WORLD); // send structs
    if (rank == 1) MPI_Recv(reals, 3, particle, 0, 1, WORLD, IGNORE); // receive structs
    if (rank == 0) MPI_Send(reals, 16, MPI_BYTE, 2, 1, WORLD); // send bytes
    if (rank == 2) MPI_Recv(reals, 2, MPI_DOUBLE, 0, 1, WORLD, IGNORE); // receive doubles
}

static void unreceived(void) {
    MPI_Request request;
    if (rank == 0) MPI_Send(out, 1, MPI_INT, 1, 7, WORLD); // tag 7
    if (rank == 1) MPI_Irecv(in, 1, MPI_INT, 0, 8, WORLD, &request); // tag 8
    if (rank == 0) MPI_Send(out, 1, MPI_INT, 2, 9, WORLD); // to an edge
    if (rank == 2) MPI_Recv(in, 1, MPI_INT, MPI_PROC_NULL, 9, WORLD, IGNORE);
}

static void right_messages(void) {
    int next = (rank + 1) % 3, previous = (rank + 2) % 3, position = 0;
    MPI_Datatype column = column_type(), particle = particle_type(MPI_DOUBLE), two;
    MPI_Type_contiguous(2, particle, &two);
    two = committed(two);
    char packed[64];
    MPI_Pack(out, 2, MPI_INT, packed, sizeof packed, &position, WORLD);
#define PASS(from, sent, as, to, room, type) \
    MPI_Sendrecv(from, sent, as, next, 0, to, room, type, previous, 0, WORLD, IGNORE)
    PASS(out, 1, column, in, 20, MPI_INT);
    PASS(out, 4, MPI_INT32_T, in, 4, MPI_INT);
    PASS(out, 0, MPI_DOUBLE, NULL, 0, MPI_INT);
    PASS(out, 4, MPI_CHAR, in, 4, MPI_UINT8_T);
    PASS(out, 2, MPI_2INT, in, 4, MPI_INT);
    PASS(packed, position, MPI_PACKED, in, 2, MPI_INT);
    PASS(reals, 3, particle, reals + 32, 2, two);
    MPI_Sendrecv_replace(in, 4, MPI_INT, next, 0, previous, 0, WORLD, IGNORE);
    MPI_Sendrecv(in, 4, MPI_INT, MPI_PROC_NULL, 0, in, 4, MPI_INT, MPI_PROC_NULL, 0, WORLD, IGNORE);

    // Ranks are numbered backwards here, and the same tag carries another type than in the world.
    MPI_Comm reversed;
    MPI_Request requests[2];
    MPI_Comm_split(WORLD, 0, -rank, &reversed);
    MPI_Isend(reals, 1, MPI_DOUBLE, 2 - next, 5, reversed, &requests[0]);
    MPI_Isend(out, 1, MPI_INT, next, 5, WORLD, &requests[1]);
    MPI_Recv(in, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, IGNORE);
    MPI_Recv(reals + 1, 1, MPI_DOUBLE, MPI_ANY_SOURCE, MPI_ANY_TAG, reversed, IGNORE);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);

    // Matched probes let messages be received in another order than they were sent in.
    MPI_Message first, second;
    MPI_Isend(out, 1, MPI_INT, next, 6, WORLD, &requests[0]);
    MPI_Isend(reals, 1, MPI_DOUBLE, next, 6, WORLD, &requests[1]);
    MPI_Mprobe(previous, 6, WORLD, &first, IGNORE);
    MPI_Mprobe(previous, 6, WORLD, &second, IGNORE);
    MPI_Mrecv(reals + 1, 1, MPI_DOUBLE, &second, IGNORE);
    MPI_Mrecv(in, 1, MPI_INT, &first, IGNORE);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
}

static void* exchange_in_thread(void* argument) {
    int tag = (int)(intptr_t)argument;
    MPI_Datatype type = tag == 0 ? MPI_INT : MPI_DOUBLE;
    double sent = 0, received;
    for (int step = 0; step < 20; step++)
        MPI_Sendrecv(&sent, 1, type, (rank + 1) % 3, tag, &received, 1, type, MPI_ANY_SOURCE, tag, WORLD,
                     IGNORE);
    return NULL;
}

static void right_threads(void) {
    pthread_t threads[3];
    for (intptr_t i = 0; i < 3; i++) pthread_create(&threads[i], NULL, exchange_in_thread, (void*)(i % 2));
    for (int i = 0; i < 3; i++) pthread_join(threads[i], NULL);
}

// ---- Requests and their buffers ----

static void leak(void) {
    MPI_Request request;
    for (int step = 0; step < 4; step++) {
        if (rank == 0) MPI_Send(out, 1, MPI_INT, 1, 0, WORLD);
        if (rank == 1) MPI_Irecv(in, 1, MPI_INT, 0, 0, WORLD, &request); // overwritten request
    }
    if (rank == 1) MPI_Wait(&request, IGNORE);
}

static void buffers(void) {
    int next = (rank + 1) % 3, previous = (rank + 2) % 3;
    MPI_Request requests[4];
    MPI_Datatype column = column_type();
    MPI_Irecv(in, 8, MPI_INT, previous, 0, WORLD, &requests[0]);
    MPI_Isend(out, 8, MPI_INT, next, 0, WORLD, &requests[1]); // changed send
    out[3]++;
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE); // late wait

    // A row and a column of the halo share a corner.
    MPI_Irecv(in + 56, 8, MPI_INT, previous, 1, WORLD, &requests[0]); // row
    MPI_Irecv(in + 2, 1, column, previous, 2, WORLD, &requests[1]); // column
    MPI_Send(out, 8, MPI_INT, next, 1, WORLD);
    MPI_Send(out, 8, MPI_INT, next, 2, WORLD);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);

    MPI_Isend(reals, 8, MPI_DOUBLE, next, 3, WORLD, &requests[0]); // still sending
    MPI_Recv(reals + 7, 8, MPI_DOUBLE, previous, 3, WORLD, IGNORE); // received into
    MPI_Wait(&requests[0], IGNORE);

    for (int i = 0; i < 2; i++) MPI_Irecv(in, 8, MPI_INT, previous, 4, WORLD, &requests[i]); // scratch
    for (int i = 0; i < 2; i++) MPI_Send(out, 8, MPI_INT, next, 4, WORLD);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
}

static void right_requests(void) {
    int next = (rank + 1) % 3, previous = (rank + 2) % 3, is_done = 0;
    MPI_Request requests[4];
    MPI_Datatype column = column_type();
    MPI_Recv_init(in + 0, 1, column, previous, 0, WORLD, &requests[0]);
    MPI_Recv_init(in + 7, 1, column, next, 1, WORLD, &requests[1]);
    MPI_Send_init(in + 1, 1, column, next, 0, WORLD, &requests[2]);
    MPI_Send_init(in + 1, 1, column, previous, 1, WORLD, &requests[3]);
    for (int step = 0; step < 3; step++) {
        MPI_Startall(4, requests);
        in[3]++;
        MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
        in[1]++;
    }
    for (int i = 0; i < 4; i++) MPI_Request_free(&requests[i]);

    MPI_Irecv(in, 1, MPI_INT, MPI_ANY_SOURCE, 2, WORLD, &requests[0]);
    MPI_Cancel(&requests[0]);
    MPI_Wait(&requests[0], IGNORE);
    MPI_Barrier(WORLD);
    MPI_Isend(reals, 1, MPI_DOUBLE, next, 2, WORLD, &requests[0]);
    MPI_Request_free(&requests[0]);
    MPI_Irecv(in, 1, MPI_DOUBLE, previous, 2, WORLD, &requests[0]);
    while (!is_done) MPI_Test(&requests[0], &is_done, IGNORE);

    // The buffer is free once the request is known to be done, even before it is waited for.
    MPI_Irecv(in, 1, MPI_INT, previous, 3, WORLD, &requests[0]);
    MPI_Send(out, 1, MPI_INT, next, 3, WORLD);
    for (is_done = 0; !is_done;) MPI_Request_get_status(requests[0], &is_done, IGNORE);
    MPI_Bcast(in, 1, MPI_INT, 0, WORLD);
    MPI_Wait(&requests[0], IGNORE);
}

// ---- Collectives ----

static void order(void) {
    if (rank == 1) MPI_Barrier(WORLD); // early barrier
    MPI_Allreduce(out, in, 1, MPI_INT, MPI_SUM, WORLD); // sum
    if (rank != 1) MPI_Barrier(WORLD);
}

static void root(void) {
    MPI_Bcast(in, 1, MPI_INT, rank == 0 ? 1 : 0, WORLD); // two roots
}

static void values(void) {
    MPI_Allreduce(out, in, 1, MPI_INT, rank == 2 ? MPI_MAX : MPI_SUM, WORLD); // two operations
    MPI_Bcast(in, 2, rank == 0 ? MPI_FLOAT : MPI_INT, 0, WORLD); // two types
    int counts[] = {1, 2, 3}, offsets[] = {0, 8, 16}, count = rank == 2 ? 2 : rank + 1;
    MPI_Gatherv(out, count, MPI_INT, in, counts, offsets, MPI_INT, 0, WORLD); // short block
}

static void total_count(void) {
    MPI_Gather(out, 2, MPI_INT, in, 6, MPI_INT, 0, WORLD); // count for all
}

static void across_groups(void) {
    MPI_Comm both = intercommunicator();
    MPI_Allgather(out, 1, MPI_INT, in, 1, rank == 2 ? MPI_FLOAT : MPI_INT, both); // other group
}

static void absent(void) {
    MPI_Comm pair;
    MPI_Comm_split(WORLD, rank / 2, rank, &pair);
    if (rank == 0) MPI_Bcast(out, 1, MPI_INT, 0, pair); // only the root
}

static void right_collectives(void) {
    int counts[] = {1, 0, 3}, offsets[] = {0, 8, 16}, mine[] = {counts[rank], counts[rank], counts[rank]};
    MPI_Datatype column = column_type();
    MPI_Allreduce(MPI_IN_PLACE, in, 2, MPI_INT, MPI_SUM, WORLD);
    MPI_Reduce(rank == 1 ? MPI_IN_PLACE : in, in, 2, MPI_INT, MPI_MAX, 1, WORLD);
    MPI_Reduce(out, rank == 0 ? in : NULL, 1, MPI_2INT, MPI_MAXLOC, 0, WORLD);
    MPI_Bcast(in, rank == 0 ? 1 : 8, rank == 0 ? column : MPI_INT, 0, WORLD);
    MPI_Gather(out, 1, column, rank == 0 ? in : NULL, rank == 0 ? 8 : -1, MPI_INT, 0, WORLD);
    MPI_Scatter(out, 2, MPI_INT, rank == 2 ? MPI_IN_PLACE : in, rank == 2 ? 0 : 2, MPI_INT, 2, WORLD);
    MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, in, counts, offsets, MPI_INT, WORLD);
    MPI_Alltoallv(out, counts, offsets, MPI_INT, in, mine, offsets, MPI_INT, WORLD);
    MPI_Reduce_scatter(out, in, counts, MPI_INT, MPI_SUM, WORLD);
#ifdef OPEN_MPI // MPICH wants a buffer on rank 0 too.
    MPI_Exscan(out, rank == 0 ? NULL : in, 1, MPI_INT, MPI_SUM, WORLD);
#endif

    MPI_Datatype each[] = {MPI_INT, MPI_FLOAT, MPI_SHORT}, own[] = {each[rank], each[rank], each[rank]};
    int ones[] = {1, 1, 1};
    MPI_Alltoallw(out, ones, offsets, each, in, ones, offsets, own, WORLD);

    MPI_Comm half, both = intercommunicator();
    MPI_Comm_split(WORLD, rank % 2, rank, &half);
    if (rank % 2 == 0) MPI_Barrier(half);
    MPI_Bcast(in, 3, MPI_INT, (int[]){1, MPI_PROC_NULL, MPI_ROOT}[rank], both);
    MPI_Gather(out, 2, MPI_INT, in, 2, MPI_INT, rank == 0 ? MPI_ROOT : 0, both);
    MPI_Allgather(out, rank == 0 ? 1 : 2, MPI_INT, in, rank == 0 ? 2 : 1, MPI_INT, both);
}

// ---- Arguments ----

static void bad_rank(void) {
    if (rank == 2) MPI_Send(out, 1, MPI_INT, rank + 1, 0, WORLD); // past the last rank
    MPI_Barrier(WORLD);
}

static void null_buffer(void) {
    MPI_Allreduce(out, rank == 1 ? NULL : in, 2, MPI_INT, MPI_SUM, WORLD); // null result
}

static void overrun(void) {
    MPI_Reduce(in, in + 2, 3, MPI_INT, MPI_SUM, 0, WORLD); // runs over
}

static void uncommitted(void) {
    MPI_Datatype type;
    MPI_Type_vector(2, 1, 2, MPI_INT, &type);
    if (rank == 0) MPI_Send(out, 1, type, 1, 0, WORLD); // not committed
    MPI_Barrier(WORLD);
}

static void returned(void) {
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
    MPI_Send(out, -2, MPI_INT, 0, 0, WORLD); // bad count
    MPI_Send(out, 1, MPI_INT, 0, -5, WORLD); // bad tag
    MPI_Send(out, 1, MPI_DATATYPE_NULL, 0, 0, WORLD); // bad datatype
    MPI_Recv(in, 1, MPI_INT, 0, 0, MPI_COMM_NULL, IGNORE); // bad communicator
    MPI_Isend(out, 1, MPI_INT, 0, 0, WORLD, NULL); // no request
    MPI_Bcast(in, 1, MPI_INT, 3, WORLD); // bad root
    MPI_Allreduce(reals, reals + 8, 1, MPI_DOUBLE, MPI_BXOR, WORLD); // bad operation
    MPI_Allreduce(in, in, 2, MPI_INT, MPI_SUM, WORLD); // aliased
    MPI_Barrier(WORLD);
}

// This is what mpi4py does with an error: it raises an exception, and finalizes at the exit.
static void given_up(void) {
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    if (rank == 0) MPI_Send(out, 1, MPI_INT, 5, 0, WORLD); // raises
    if (rank == 1) MPI_Recv(in, 1, MPI_INT, 0, 0, WORLD, IGNORE);
}

// ---- Endings ----

static void after_finalize(void) {
    MPI_Finalize();
    if (rank == 1) MPI_Barrier(WORLD); // too late
    exit(0);
}

static void early_exit(void) {
    if (rank == 1) exit(3); // gives up
    MPI_Barrier(WORLD);
}

static void aborted(void) {
    if (rank == 2) MPI_Abort(WORLD, 4); // aborts
    MPI_Barrier(WORLD);
}

#define CASE(name) {#name, name}
static const struct {
    const char* name;
    void (*run)(void);
} cases[] = {
    CASE(truncated), CASE(types), CASE(unreceived), CASE(right_messages), CASE(right_threads),
    CASE(leak), CASE(buffers), CASE(right_requests),
    CASE(order), CASE(root), CASE(values), CASE(total_count), CASE(across_groups), CASE(absent),
    CASE(right_collectives),
    CASE(bad_rank), CASE(null_buffer), CASE(overrun), CASE(uncommitted), CASE(returned), CASE(given_up),
    CASE(after_finalize), CASE(early_exit), CASE(aborted),
};

int main(int argc, char** argv) {
    const char* name = argv[1];
    if (strcmp(name, "before_init") == 0) MPI_Comm_rank(WORLD, &rank); // too early
    int level = strcmp(name, "right_threads") == 0 ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE;
    MPI_Init_thread(&argc, &argv, level, &level); // init
    MPI_Comm_rank(WORLD, &rank);
    if (strcmp(name, "no_finalize") == 0) return 0;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        if (strcmp(name, cases[i].name) == 0) {
            cases[i].run();
            return MPI_Finalize();
        }
    }
    abort();
}

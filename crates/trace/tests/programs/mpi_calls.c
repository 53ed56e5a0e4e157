// Each kind of MPI call, used rightly and wrongly, on 3 ranks. The argument names the case.
//
// Most calls are made twice by the same code: with `SENT` the same as the received MPI_INT, and with
// MPI_FLOAT. That fault is harmless, and is found only if the call was recorded and paired correctly.
#include <assert.h>
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define WORLD MPI_COMM_WORLD
#define IGNORE MPI_STATUS_IGNORE
enum { RANKS = 3 };

static int rank, next, previous, in[64], out[64];
static MPI_Datatype SENT;
static MPI_Request requests[100];

static void wait_for(int count) { MPI_Waitall(count, requests, MPI_STATUSES_IGNORE); }

static void receive(int tag) { MPI_Irecv(in, 1, MPI_INT, previous, tag, WORLD, &requests[0]); }

static void send(int tag) { MPI_Isend(out, 1, SENT, next, tag, WORLD, &requests[0]); }

static void sends(void) {
    static char buffer[1024];
    MPI_Buffer_attach(buffer, sizeof buffer);
    receive(0), MPI_Send(out, 1, SENT, next, 0, WORLD), wait_for(1);                                // Send
    receive(1), MPI_Ssend(out, 1, SENT, next, 1, WORLD), wait_for(1);                               // Ssend
    receive(2), MPI_Barrier(WORLD), MPI_Rsend(out, 1, SENT, next, 2, WORLD), wait_for(1);           // Rsend
    MPI_Bsend(out, 1, SENT, next, 3, WORLD), receive(3), wait_for(1);                               // Bsend
    receive(4), MPI_Issend(out, 1, SENT, next, 4, WORLD, &requests[1]), wait_for(2);                // Issend
    MPI_Sendrecv(out, 1, SENT, next, 5, in, 1, MPI_INT, MPI_ANY_SOURCE, 5, WORLD, IGNORE);  // Sendrecv
    receive(6), MPI_Send_init(out, 1, SENT, next, 6, WORLD, &requests[1]);
    MPI_Start(&requests[1]), wait_for(2);  // Start
    wait_for(2), MPI_Request_free(&requests[1]);
    void* detached;
    int bytes;
    MPI_Buffer_detach(&detached, &bytes);
}

static void receives(void) {
    MPI_Status status;
    MPI_Message message;
    int flag = 0, index, count;
    send(0), MPI_Recv(in, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &status), wait_for(1);  // Recv
    assert(status.MPI_SOURCE == previous && status.MPI_TAG == 0);
    send(1), MPI_Mprobe(MPI_ANY_SOURCE, 1, WORLD, &message, IGNORE);
    MPI_Mrecv(in, 1, MPI_INT, &message, IGNORE), wait_for(1);  // Mrecv
    for (send(2); !flag;) MPI_Improbe(previous, 2, WORLD, &flag, &message, IGNORE);
    MPI_Imrecv(in, 1, MPI_INT, &message, &requests[1]), wait_for(2);  // Imrecv

    // Each of these is paired only through the status that its wait or test has.
#define UNTIL(tag, test)                                                            \
    send(tag), MPI_Irecv(in, 1, MPI_INT, MPI_ANY_SOURCE, tag, WORLD, &requests[1]); \
    for (flag = 0; !flag;) test;                                                    \
    wait_for(2)
    UNTIL(3, MPI_Test(&requests[1], &flag, IGNORE));                                // Test
    UNTIL(4, MPI_Testall(2, requests, &flag, MPI_STATUSES_IGNORE));                 // Testall
    UNTIL(5, MPI_Testany(2, requests, &index, &flag, IGNORE));                      // Testany
    UNTIL(6, (MPI_Waitany(2, requests, &index, IGNORE), flag = index == 1));        // Waitany
    UNTIL(7, MPI_Waitsome(1, &requests[1], &flag, &index, MPI_STATUSES_IGNORE));    // Waitsome
    UNTIL(8, MPI_Testsome(1, &requests[1], &flag, &index, MPI_STATUSES_IGNORE));    // Testsome
    UNTIL(9, MPI_Request_get_status(requests[1], &flag, IGNORE));                   // get_status

    send(10), MPI_Probe(MPI_ANY_SOURCE, 10, WORLD, &status), MPI_Get_count(&status, MPI_INT, &count);
    MPI_Recv_init(in, count, MPI_INT, previous, 10, WORLD, &requests[1]);
    MPI_Startall(1, &requests[1]), wait_for(2), MPI_Request_free(&requests[1]);  // Startall
}

// Each collective has its own communicator, as only the first fault on each is reported.
static MPI_Comm fresh(void) {
    static MPI_Comm comm = MPI_COMM_NULL;
    if (comm != MPI_COMM_NULL) MPI_Comm_free(&comm);
    MPI_Comm_dup(WORLD, &comm);
    return comm;
}

static void collectives(void) {
    const int ones[] = {1, 1, 1}, offsets[] = {0, 1, 2}, byte_offsets[] = {0, 4, 8};
    const MPI_Datatype sent[] = {SENT, SENT, SENT}, ints[] = {MPI_INT, MPI_INT, MPI_INT};
    MPI_Datatype odd = rank == 1 ? SENT : MPI_INT;
    MPI_Bcast(in, 1, odd, 2, fresh());                                                       // Bcast
    MPI_Gather(out, 1, odd, in, 1, MPI_INT, 0, fresh());                                     // Gather
    MPI_Gatherv(out, 1, odd, in, ones, offsets, MPI_INT, 0, fresh());                        // Gatherv
    MPI_Scatterv(out, ones, offsets, MPI_INT, in, 1, odd, 0, fresh());                       // Scatterv
    MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, in, ones, offsets, odd, fresh());     // Allgatherv
    MPI_Alltoall(out, 1, SENT, in, 1, MPI_INT, fresh());                                     // Alltoall
    MPI_Alltoallw(out, ones, byte_offsets, sent, in, ones, byte_offsets, ints, fresh());     // Alltoallw
    MPI_Reduce(out, in, 1, odd, MPI_MAX, 0, fresh());                                        // Reduce
    MPI_Reduce_scatter(out, in, ones, odd, MPI_SUM, fresh());                                // Reduce_scatter
    MPI_Exscan(out, in, 1, odd, MPI_SUM, fresh());                                           // Exscan
    MPI_Iallreduce(MPI_IN_PLACE, in, 1, odd, MPI_SUM, fresh(), &requests[0]), wait_for(1);   // Iallreduce
}

// Rank 1 of the world sends to rank 2, which has this rank in `comm`.
#define ONE_TO_TWO(comm, two)                                                 \
    if (rank == 1) MPI_Send(out, 1, SENT, two, 0, comm);                      \
    if (rank == 2) MPI_Recv(in, 1, MPI_INT, MPI_ANY_SOURCE, 0, comm, IGNORE); \
    if (comm != MPI_COMM_NULL) MPI_Barrier(comm), MPI_Comm_free(&comm)

static void communicators(void) {
    MPI_Comm comm, half, inter;
    MPI_Group world, pair;
    MPI_Comm_group(WORLD, &world), MPI_Group_incl(world, 2, (int[]){2, 1}, &pair);
    MPI_Comm_split(WORLD, 0, -rank, &comm);
    ONE_TO_TWO(comm, 0);  // split
    MPI_Comm_create(WORLD, pair, &comm);
    ONE_TO_TWO(comm, 0);  // create
    if (rank > 0) MPI_Comm_create_group(WORLD, pair, 7, &comm);
    ONE_TO_TWO(comm, 0);  // create_group
    MPI_Comm_idup(WORLD, &comm, &requests[0]), wait_for(1);
    ONE_TO_TWO(comm, 2);  // idup
    MPI_Cart_create(WORLD, 1, (int[]){RANKS}, (int[]){1}, 0, &comm);
    const int ones[] = {1, 1}, offsets[] = {0, 1};
    MPI_Neighbor_alltoallv(out, ones, offsets, MPI_INT, in, ones, offsets, MPI_INT, comm);
    ONE_TO_TWO(comm, 2);  // cart

    MPI_Comm_split(WORLD, rank == 2, rank, &half);
    MPI_Intercomm_create(half, 0, WORLD, rank == 2 ? 0 : 2, 9, &inter);
    MPI_Gather(out, 1, MPI_INT, in, 1, MPI_INT, rank == 2 ? 1 : rank == 1 ? MPI_ROOT : MPI_PROC_NULL, inter);
    MPI_Intercomm_merge(inter, rank != 2, &comm);
    ONE_TO_TWO(comm, 0);   // merge
    ONE_TO_TWO(inter, 0);  // inter
}

// Sends two elements of `type`, which has `SENT` in it, to a receive of plain ints.
#define AS_INTS(type)                                                                 \
    MPI_Type_commit(&type);                                                           \
    MPI_Sendrecv(out, 2, type, next, 0, in, 64, MPI_INT, previous, 0, WORLD, IGNORE); \
    MPI_Type_free(&type)

static void datatypes(void) {
    MPI_Datatype type, inner;
    // This one's handle is given to the next.
    MPI_Type_contiguous(2, MPI_INT, &type);
    AS_INTS(type);
    MPI_Type_vector(3, 1, 4, SENT, &type);
    AS_INTS(type);  // vector
    MPI_Type_create_subarray(2, (int[]){4, 4}, (int[]){2, 2}, (int[]){1, 1}, MPI_ORDER_C, SENT, &type);
    AS_INTS(type);  // subarray
    MPI_Type_indexed(2, (int[]){1, 2}, (int[]){0, 3}, SENT, &inner);
    MPI_Type_create_struct(2, (int[]){2, 1}, (MPI_Aint[]){0, 16}, (MPI_Datatype[]){MPI_INT, inner}, &type);
    MPI_Type_free(&inner);
    AS_INTS(type);  // struct
}

// Changes element `changed` of an 8 by 8 matrix while part of it is in flight, and the datatype is gone.
#define CHANGE(changed, buffer, make_type)                                                           \
    make_type, MPI_Type_commit(&type), MPI_Irecv(in, 64, MPI_INT, previous, 0, WORLD, &requests[0]); \
    MPI_Isend(buffer, 1, type, next, 0, WORLD, &requests[1]), MPI_Type_free(&type);                  \
    out[changed]++, wait_for(2)

static void buffers(void) {
    // The right program changes an element just beside those that are sent.
    int beside = SENT == MPI_INT;
    MPI_Datatype type;
    MPI_Aint address;
    MPI_Get_address(&out[5], &address);
    const int sizes[] = {8, 8}, block[] = {2, 3}, corner[] = {1, 4};
#define BLOCK(order) MPI_Type_create_subarray(2, sizes, block, corner, order, MPI_INT, &type)
    CHANGE(7 + beside, out, MPI_Type_contiguous(8, MPI_INT, &type));                     // row
    CHANGE(57 + beside, &out[1], MPI_Type_vector(8, 1, 8, MPI_INT, &type));              // column
    CHANGE(22 + beside, out, BLOCK(MPI_ORDER_C));  // block
    CHANGE(50 + beside, out, BLOCK(MPI_ORDER_FORTRAN));  // Fortran block
    CHANGE(11 + beside, out, MPI_Type_indexed(2, (int[]){1, 3}, (int[]){2, 9}, MPI_INT, &type));  // indexed
    CHANGE(5 + beside, MPI_BOTTOM, MPI_Type_create_hindexed_block(1, 1, &address, MPI_INT, &type));  // bottom

    // A small buffer is checked however late the fault comes.
    for (int step = 0; step < 40; step++) {
        MPI_Isend(out, 4, MPI_INT, rank, 1, WORLD, &requests[0]);  // late
        MPI_Recv(in, 4, MPI_INT, rank, 1, WORLD, IGNORE);
        out[3 + beside] += step == 38, wait_for(1);
    }
}

// MPI gives these sends one handle. They are waited for through copies, in an order of our own.
static void shared_handles(void) {
    MPI_Request made, copy;
    for (int i = 0; i < 50; i++) MPI_Irecv(&in[i], 1, MPI_INT, rank, i, WORLD, &requests[50 + i]);
    for (int i = 0; i < 50; i++) MPI_Isend(&out[i], 1, MPI_INT, rank, i, WORLD, &made), requests[i] = made;
    for (int i = 0; i < 50; i++) copy = requests[i * 7 % 50], MPI_Wait(&copy, IGNORE), out[i * 7 % 50]++;
    MPI_Waitall(50, &requests[50], MPI_STATUSES_IGNORE);

    MPI_Isend(&out[0], 1, MPI_INT, rank, 0, WORLD, &requests[0]);  // leaked
    MPI_Isend(&out[1], 1, MPI_INT, rank, 0, WORLD, &requests[1]);
    for (int i = 0; i < 2; i++) MPI_Recv(in, 1, MPI_INT, rank, 0, WORLD, IGNORE);
    MPI_Wait(&requests[1], IGNORE);
    if (SENT == MPI_INT) MPI_Wait(&requests[0], IGNORE);
}

// ---- What only the right program does. ----

static int wait_at_finalize(MPI_Comm comm, int key, void* request, void* state) {
    return MPI_Barrier(WORLD), MPI_Wait(request, IGNORE);
}

static void* exchange(void* tag) {
    for (int step = 0, sent = 0, received; step < 20; step++) {
        MPI_Request pair[2];
        MPI_Irecv(&received, 1, MPI_INT, rank, (long)tag, WORLD, &pair[0]);
        MPI_Isend(&sent, 1, MPI_INT, rank, (long)tag, WORLD, &pair[1]);
        MPI_Waitall(2, pair, MPI_STATUSES_IGNORE);
        assert(received == sent++);
    }
    return NULL;
}

static void corners(void) {
    void* garbage = (void*)8;
    int is_root = rank == 0, flag;
    MPI_Gatherv(is_root ? MPI_IN_PLACE : out, is_root ? -1 : 1, MPI_INT, is_root ? in : garbage,
                is_root ? (int[]){1, 1, 1} : garbage, is_root ? (int[]){0, 1, 2} : garbage, MPI_INT, 0,
                WORLD);
    MPI_Sendrecv_replace(in, 1, MPI_INT, MPI_PROC_NULL, 0, MPI_PROC_NULL, 0, WORLD, IGNORE);

    MPI_Status status;
    receive(99), MPI_Cancel(&requests[0]), MPI_Wait(&requests[0], &status);
    MPI_Test_cancelled(&status, &flag);
    assert(flag);

    MPI_Errhandler handler;
    for (int i = 0; i < 10; i++) {
        MPI_Comm_get_errhandler(WORLD, &handler);
        assert(handler == MPI_ERRORS_ARE_FATAL);
        MPI_Comm_set_errhandler(WORLD, handler), MPI_Errhandler_free(&handler);
    }

    pthread_t threads[3];
    for (long i = 0; i < 3; i++) pthread_create(&threads[i], NULL, exchange, (void*)(100 + i));
    for (int i = 0; i < 3; i++) pthread_join(threads[i], NULL);

    static MPI_Request last;
    int key;
    MPI_Ibarrier(WORLD, &last);
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, wait_at_finalize, &key, NULL);
    MPI_Comm_set_attr(MPI_COMM_SELF, key, &last);
}

// ---- Cases that stand alone. ----

static void unfollowed(void) {
    MPI_Win window;
    int* exposed;
    MPI_Win_allocate(16 * sizeof *exposed, sizeof *exposed, MPI_INFO_NULL, WORLD, &exposed, &window);
    MPI_Win_lock_all(0, window);
    MPI_Rput(&rank, 1, MPI_INT, next, 0, 1, MPI_INT, window, &requests[0]), wait_for(1);
    MPI_Win_unlock_all(window), MPI_Barrier(WORLD);
    assert(*exposed == previous);
    MPI_Win_free(&window);

    MPI_File file;
    MPI_File_open(WORLD, "ranks", MPI_MODE_RDWR | MPI_MODE_CREATE, MPI_INFO_NULL, &file);
    MPI_File_write_at_all(file, rank * sizeof rank, &rank, 1, MPI_INT, IGNORE);
    MPI_File_iread_at(file, rank * sizeof rank, in, 1, MPI_INT, &requests[0]), wait_for(1);
    assert(in[0] == rank);
    MPI_File_close(&file);
}

static void returned_error(void) {
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    int result = MPI_Isend(out, -1, MPI_INT, next, 0, WORLD, &requests[0]);  // returned
    assert(result != MPI_SUCCESS);
    if (rank == 1) MPI_Bcast(in, 1, MPI_INT, RANKS, WORLD);  // bad root
    MPI_Barrier(WORLD);
}

static void give_up(MPI_Comm* comm, int* code, ...) { MPI_Abort(*comm, 5); }

static void fail(const char* how) {
    MPI_Datatype type;
    MPI_Errhandler handler;
    if (!strcmp(how, "unwrapped")) MPI_Type_contiguous(-1, MPI_INT, &type);                 // unwrapped
    if (!strcmp(how, "null-type")) MPI_Send(out, 1, (MPI_Datatype)0, next, 0, WORLD);       // null-type
    if (!strcmp(how, "null-request")) MPI_Irecv(in, 1, MPI_INT, next, 0, WORLD, NULL);      // null-request
    if (!strcmp(how, "own-handler")) {
        MPI_Comm_create_errhandler(give_up, &handler), MPI_Comm_set_errhandler(WORLD, handler);
        MPI_Send(out, 1, MPI_INT, RANKS, 0, WORLD);  // own-handler
    }
    if (!strcmp(how, "unreadable")) {
        for (int step = 0; step < 20; step++) {
            int* freed = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
            MPI_Isend(freed, 1, MPI_INT, rank, 0, WORLD, &requests[0]);
            MPI_Recv(in, 1, MPI_INT, rank, 0, WORLD, IGNORE), munmap(freed, 4096), wait_for(1);
        }
        // MPI reads only the start of so large a message until it is received, which this one never is.
        char* buffer = mmap(NULL, 2 << 20, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        mprotect(buffer + (1 << 20), 1 << 20, PROT_NONE);
        MPI_Isend(buffer, 2 << 20, MPI_BYTE, next, 0, WORLD, &requests[0]);
        MPI_Abort(WORLD, 5);  // unreadable
    }
}

int main(int argc, char** argv) {
    const char* name = argv[1];
    int provided, is_right = !strcmp(name, "right");
    if (!strcmp(name, "before-init")) MPI_Comm_rank(WORLD, &rank);  // before-init
    int has_threads = is_right || !strcmp(name, "null-type");
    MPI_Init_thread(&argc, &argv, has_threads ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE, &provided);
    MPI_Comm_rank(WORLD, &rank);
    next = (rank + 1) % RANKS, previous = (rank + RANKS - 1) % RANKS;
    SENT = is_right ? MPI_INT : MPI_FLOAT;

#define CASE(function) if (is_right || !strcmp(name, #function)) function(), MPI_Barrier(WORLD)
    CASE(sends);
    CASE(receives);
    CASE(collectives);
    CASE(communicators);
    CASE(datatypes);
    CASE(buffers);
    CASE(shared_handles);
    if (is_right) corners();
    if (!strcmp(name, "unfollowed")) unfollowed();
    if (!strcmp(name, "returned")) returned_error();
    if (rank == 1) fail(name);
    MPI_Finalize();
}

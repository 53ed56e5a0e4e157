// The calls that may wait for other ranks, and whose effects are not followed. Only their time is recorded.
//
// Every argument in MPI is an integer or a pointer, and on x86-64 and AArch64 each travels in a register
// or a stack slot of 8 bytes. So one signature fits all these calls: the slots beyond a call's own hold
// bytes of the caller's stack, which are passed on and never used.
#include "collectives.h"
#include "requests.h"

#define SLOTS                                                                                           \
    void *a0, void *a1, void *a2, void *a3, void *a4, void *a5, void *a6, void *a7, void *a8, void *a9, \
        void *a10, void *a11, void *a12
typedef int Function(SLOTS);

struct unfollowed {
    struct function function;
    const char *what, *pmpi_name;
    void* _Atomic next[2];
    // The positions of some arguments, counted from 1: the communicator on which it is a collective, and
    // the pointers through which it returns a request or a communicator.
    int collective, request, communicator;
};

static int pass_on(struct unfollowed* known, void* a[], void* return_address, void* frame) {
    struct mpi_call call;
    if (begin_call(&call, &known->function, return_address, frame)) {
        if (known->what) record_unfollowed(&call.call, known->what);
        if (known->collective) {
            MPI_Comm comm = (MPI_Comm)(uintptr_t)a[known->collective - 1];
            add_collective(&call, WITHOUT_DATA(OTHER_COLLECTIVE, comm));
        }
        // It must be in the table, or a wait could take it for a send that has the same handle.
        if (known->request) {
            expect_request(&call, a[known->request - 1]);
            call.operation = (struct operation){.kind = OTHER_OPERATION, .slot = NO_SLOT};
        }
    }
    Function* next = (Function*)begin_forwarding(known->next, known->pmpi_name);
    int result =
        end_forwarding(next(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11], a[12]));
    if (known->communicator && result == MPI_SUCCESS) {
        MPI_Comm made = *(MPI_Comm*)a[known->communicator - 1];
        if (made != MPI_COMM_NULL) set_communicator(made, UNFOLLOWED);
    }
    return end_call(&call, result);
}

// The C names are our own, since mpi.h declares these functions with their true parameters.
#define CALL(name, ...)                                                                          \
    EXPORTED int pmpi_##name(SLOTS) __asm__("PMPI_" #name);                                      \
    EXPORTED int mpi_##name(SLOTS) __asm__("MPI_" #name) __attribute__((alias("PMPI_" #name)));  \
    int pmpi_##name(SLOTS) {                                                                     \
        static struct unfollowed known = {                                                       \
            .function = {"MPI_" #name, LAYER_MPI, 0}, .what = WHAT,                              \
            .pmpi_name = "PMPI_" #name, __VA_ARGS__};                                            \
        return pass_on(&known, (void*[]){a0, a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12}, \
                       __builtin_return_address(0), __builtin_frame_address(0));                 \
    }
// A call that also has a form for large counts.
#if MPI_VERSION >= 4
#define COUNTED(name, ...) CALL(name, __VA_ARGS__) CALL(name##_c, __VA_ARGS__)
#else
#define COUNTED CALL
#endif

#define WHAT "one-sided communication"
COUNTED(Win_create, .collective = 5)
COUNTED(Win_allocate, .collective = 4)
COUNTED(Win_allocate_shared, .collective = 4)
CALL(Win_create_dynamic, .collective = 2)
CALL(Win_free) CALL(Win_fence)
CALL(Win_start) CALL(Win_complete) CALL(Win_post) CALL(Win_wait)
CALL(Win_lock) CALL(Win_unlock) CALL(Win_lock_all) CALL(Win_unlock_all)
CALL(Win_flush) CALL(Win_flush_all) CALL(Win_flush_local) CALL(Win_flush_local_all)
COUNTED(Put) COUNTED(Get) COUNTED(Accumulate) COUNTED(Get_accumulate)
CALL(Fetch_and_op) CALL(Compare_and_swap)
COUNTED(Rput, .request = 9)
COUNTED(Rget, .request = 9)
COUNTED(Raccumulate, .request = 10)
COUNTED(Rget_accumulate, .request = 13)
#undef WHAT

#define WHAT "MPI-IO"
CALL(File_open, .collective = 1)
CALL(File_close) CALL(File_sync) CALL(File_seek_shared) CALL(File_preallocate)
CALL(File_set_view) CALL(File_set_size) CALL(File_set_info) CALL(File_set_atomicity)
#define TRANSFERS(verb)                                                                   \
    COUNTED(File_##verb) COUNTED(File_##verb##_all)                                       \
    COUNTED(File_##verb##_at) COUNTED(File_##verb##_at_all)                               \
    COUNTED(File_##verb##_shared) COUNTED(File_##verb##_ordered)                          \
    COUNTED(File_##verb##_all_begin) CALL(File_##verb##_all_end)                          \
    COUNTED(File_##verb##_at_all_begin) CALL(File_##verb##_at_all_end)                    \
    COUNTED(File_##verb##_ordered_begin) CALL(File_##verb##_ordered_end)                  \
    COUNTED(File_i##verb, .request = 5) COUNTED(File_i##verb##_all, .request = 5)         \
    COUNTED(File_i##verb##_at, .request = 6) COUNTED(File_i##verb##_at_all, .request = 6) \
    COUNTED(File_i##verb##_shared, .request = 5)
TRANSFERS(read)
TRANSFERS(write)
#undef WHAT

#define WHAT "dynamic processes"
CALL(Comm_spawn, .collective = 6, .communicator = 7)
CALL(Comm_spawn_multiple, .collective = 7, .communicator = 8)
CALL(Comm_accept, .collective = 4, .communicator = 5)
CALL(Comm_connect, .collective = 4, .communicator = 5)
CALL(Comm_join, .communicator = 2)
#undef WHAT

#define WHAT "generalized requests"
CALL(Grequest_start, .request = 5)
#undef WHAT

// These wait, but hide nothing.
#define WHAT NULL
COUNTED(Buffer_detach)
CALL(Comm_disconnect)
#undef WHAT

#ifdef HAS_MPI_4_CALLS
#define WHAT "MPI_Isendrecv"
COUNTED(Isendrecv, .request = 12)
COUNTED(Isendrecv_replace, .request = 9)
#undef WHAT

#define WHAT "partitioned communication"
CALL(Psend_init, .request = 9)
CALL(Precv_init, .request = 9)
#undef WHAT

#define WHAT "sessions"
CALL(Session_init) CALL(Session_finalize)
CALL(Comm_create_from_group, .communicator = 5)
CALL(Intercomm_create_from_groups, .communicator = 8)
#undef WHAT

// The communicator is followed by an info and the request.
#define WHAT "persistent collectives"
#define PERSISTENT(name, comm) COUNTED(name##_init, .request = comm + 2)
CALL(Barrier_init, .request = 3)
PERSISTENT(Bcast, 5)
PERSISTENT(Gather, 8) PERSISTENT(Gatherv, 9) PERSISTENT(Scatter, 8) PERSISTENT(Scatterv, 9)
PERSISTENT(Allgather, 7) PERSISTENT(Allgatherv, 8)
PERSISTENT(Alltoall, 7) PERSISTENT(Alltoallv, 9) PERSISTENT(Alltoallw, 9)
PERSISTENT(Reduce, 7) PERSISTENT(Allreduce, 6) PERSISTENT(Scan, 6) PERSISTENT(Exscan, 6)
PERSISTENT(Reduce_scatter, 6) PERSISTENT(Reduce_scatter_block, 6)
PERSISTENT(Neighbor_allgather, 7) PERSISTENT(Neighbor_allgatherv, 8)
PERSISTENT(Neighbor_alltoall, 7) PERSISTENT(Neighbor_alltoallv, 9) PERSISTENT(Neighbor_alltoallw, 9)
#undef WHAT
#endif

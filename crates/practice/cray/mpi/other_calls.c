// The rarer calls that take a buffer. They work on device memory too, with no check of their counts.
//
// Every argument in MPI is an integer or a pointer, and on x86-64 and AArch64 each travels in a
// register or stack slot of 8 bytes. So one signature fits all the calls: the slots beyond a call's
// own hold bytes of the caller's stack, which are passed on and never used.
#define WITHOUT_MPI_H
#include "cray.h"

#define SLOTS                                                                                                      \
    void *a0, void *a1, void *a2, void *a3, void *a4, void *a5, void *a6, void *a7, void *a8, void *a9, void *a10, \
        void *a11, void *a12

// Defines a call, given the arguments that are buffers.
#define CALL(name, ...)                                                            \
    DEFINE(name, SLOTS) {                                                          \
        to_host((void**[]){__VA_ARGS__, NULL});                                    \
        return INNER(name)(a0, a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12); \
    }
// A call's form for counts of 64 bits. The other files define the usual form of these.
#define LARGE(name, ...) CALL(name##_c, __VA_ARGS__)
#define BOTH(name, ...) CALL(name, __VA_ARGS__) LARGE(name, __VA_ARGS__)
// A collective's blocking, non-blocking and persistent forms.
#define COLLECTIVE(FORMS, blocking, nonblocking, ...) \
    FORMS(blocking, __VA_ARGS__) FORMS(nonblocking, __VA_ARGS__) FORMS(blocking##_init, __VA_ARGS__)

static void to_host(void** buffers[]) {
    for (; *buffers; buffers++) **buffers = host_address(**buffers);
}

// Point to point.
LARGE(Send, &a0) LARGE(Isend, &a0) LARGE(Send_init, &a0)
LARGE(Bsend, &a0) LARGE(Ibsend, &a0) LARGE(Bsend_init, &a0)
LARGE(Rsend, &a0) LARGE(Irsend, &a0) LARGE(Rsend_init, &a0)
LARGE(Ssend, &a0) LARGE(Issend, &a0) LARGE(Ssend_init, &a0)
LARGE(Recv, &a0) LARGE(Irecv, &a0) LARGE(Recv_init, &a0)
LARGE(Sendrecv, &a0, &a5) BOTH(Isendrecv, &a0, &a5)
LARGE(Sendrecv_replace, &a0) BOTH(Isendrecv_replace, &a0)
BOTH(Mrecv, &a0) BOTH(Imrecv, &a0)
CALL(Psend_init, &a0) CALL(Precv_init, &a0)

// Collectives.
COLLECTIVE(LARGE, Bcast, Ibcast, &a0)
COLLECTIVE(LARGE, Reduce, Ireduce, &a0, &a1)
COLLECTIVE(LARGE, Allreduce, Iallreduce, &a0, &a1)
COLLECTIVE(LARGE, Scan, Iscan, &a0, &a1)
COLLECTIVE(LARGE, Exscan, Iexscan, &a0, &a1)
COLLECTIVE(LARGE, Gather, Igather, &a0, &a3)
COLLECTIVE(LARGE, Gatherv, Igatherv, &a0, &a3)
COLLECTIVE(LARGE, Scatter, Iscatter, &a0, &a3)
COLLECTIVE(LARGE, Scatterv, Iscatterv, &a0, &a4)
COLLECTIVE(LARGE, Allgather, Iallgather, &a0, &a3)
COLLECTIVE(LARGE, Allgatherv, Iallgatherv, &a0, &a3)
COLLECTIVE(LARGE, Alltoall, Ialltoall, &a0, &a3)
COLLECTIVE(LARGE, Alltoallv, Ialltoallv, &a0, &a4)
COLLECTIVE(BOTH, Alltoallw, Ialltoallw, &a0, &a4)
COLLECTIVE(BOTH, Reduce_scatter, Ireduce_scatter, &a0, &a1)
COLLECTIVE(BOTH, Reduce_scatter_block, Ireduce_scatter_block, &a0, &a1)
COLLECTIVE(BOTH, Neighbor_allgather, Ineighbor_allgather, &a0, &a3)
COLLECTIVE(BOTH, Neighbor_allgatherv, Ineighbor_allgatherv, &a0, &a3)
COLLECTIVE(BOTH, Neighbor_alltoall, Ineighbor_alltoall, &a0, &a3)
COLLECTIVE(BOTH, Neighbor_alltoallv, Ineighbor_alltoallv, &a0, &a4)
COLLECTIVE(BOTH, Neighbor_alltoallw, Ineighbor_alltoallw, &a0, &a4)

// Local calls.
BOTH(Reduce_local, &a0, &a1)
BOTH(Pack, &a0, &a3) BOTH(Pack_external, &a1, &a4)
BOTH(Unpack, &a0, &a3) BOTH(Unpack_external, &a1, &a4)

// One-sided calls.
BOTH(Win_create, &a0)
BOTH(Put, &a0) BOTH(Rput, &a0)
BOTH(Get, &a0) BOTH(Rget, &a0)
BOTH(Accumulate, &a0) BOTH(Raccumulate, &a0)
BOTH(Get_accumulate, &a0, &a3) BOTH(Rget_accumulate, &a0, &a3)
CALL(Fetch_and_op, &a0, &a1) CALL(Compare_and_swap, &a0, &a1, &a2)

// Other ranks would name attached memory by its device address, which MPICH cannot use.
DEFINE(Win_attach, int window, void* base, ptrdiff_t size) {
    if (host_address(base) != base) {
        abort_job("MPI_Win_attach of device memory is not supported here. Use MPI_Win_create.");
    }
    return INNER(Win_attach)(window, base, size);
}

// Files.
#define FILE_CALLS(verb)                                                                                    \
    BOTH(File_##verb, &a1) BOTH(File_##verb##_all, &a1) BOTH(File_##verb##_all_begin, &a1)                  \
    BOTH(File_##verb##_at, &a2) BOTH(File_##verb##_at_all, &a2) BOTH(File_##verb##_at_all_begin, &a2)       \
    BOTH(File_##verb##_shared, &a1) BOTH(File_##verb##_ordered, &a1) BOTH(File_##verb##_ordered_begin, &a1) \
    BOTH(File_i##verb, &a1) BOTH(File_i##verb##_all, &a1) BOTH(File_i##verb##_shared, &a1)                  \
    BOTH(File_i##verb##_at, &a2) BOTH(File_i##verb##_at_all, &a2)
FILE_CALLS(read)
FILE_CALLS(write)

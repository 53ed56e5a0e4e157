// The collectives, each in its blocking, non-blocking and persistent form.
#include "cray.h"

#define SPREAD(...) __VA_ARGS__
#define COLLECTIVE(blocking, nonblocking, parameters, ...)                                            \
    DEFINE(blocking, SPREAD parameters, MPI_Comm comm) { return INNER(blocking)(__VA_ARGS__, comm); } \
    DEFINE(nonblocking, SPREAD parameters, MPI_Comm comm, MPI_Request* request) {                     \
        return INNER(nonblocking)(__VA_ARGS__, comm, request);                                        \
    }                                                                                                 \
    DEFINE(blocking##_init, SPREAD parameters, MPI_Comm comm, MPI_Info info, MPI_Request* request) {  \
        return INNER(blocking##_init)(__VA_ARGS__, comm, info, request);                              \
    }

static bool is_intercommunicator(MPI_Comm comm) {
    int is_inter;
    PMPI_Comm_test_inter(comm, &is_inter);
    return is_inter;
}

static int peer_count(MPI_Comm comm) {
    int size;
    (is_intercommunicator(comm) ? PMPI_Comm_remote_size : PMPI_Comm_size)(comm, &size);
    return size;
}

static bool is_root(int root, MPI_Comm comm) {
    int rank;
    PMPI_Comm_rank(comm, &rank);
    return root == (is_intercommunicator(comm) ? MPI_ROOT : rank);
}

// The functions below ask about `comm` only for device memory, which keeps MPICH's own errors as they are.

// A buffer with `count` elements for each peer.
static void* for_each_peer(const void* buffer, int count, MPI_Datatype type, MPI_Comm comm) {
    return on_device(buffer, type) ? host_buffer(buffer, (MPI_Count)count * peer_count(comm), type) : (void*)buffer;
}

// A buffer in which each peer has its own count and displacement.
static void* uneven(const void* buffer, const int counts[], const int starts[], MPI_Datatype type, MPI_Comm comm) {
    if (!on_device(buffer, type)) return (void*)buffer;
    MPI_Count end = 0;
    for (int peer = peer_count(comm) - 1; peer >= 0; peer--) {
        MPI_Count its_end = (MPI_Count)starts[peer] + counts[peer];
        if (counts[peer] > 0 && its_end > end) end = its_end;
    }
    return host_buffer(buffer, end, type);
}

// Other ranks may pass anything for a buffer that only the root uses, and for its count and type.
#define AT_ROOT(buffer, converted) (on_device(buffer, MPI_BYTE) && is_root(root, comm) ? converted : (void*)buffer)
// The root's group in an intercommunicator, whose `root` is negative, has no block of its own.
#define OWN_BLOCK(buffer, count, type) host_buffer(buffer, root < 0 ? 0 : count, type)

#define SEND const void* send, int send_count, MPI_Datatype send_type
#define RECEIVE void* receive, int receive_count, MPI_Datatype receive_type
#define SEND_UNEVEN const void* send, const int send_counts[], const int send_starts[], MPI_Datatype send_type
#define RECEIVE_UNEVEN void* receive, const int receive_counts[], const int receive_starts[], MPI_Datatype receive_type
#define REDUCTION const void* send, void* receive, int count, MPI_Datatype type, MPI_Op op

COLLECTIVE(Bcast, Ibcast, (void* buffer, int count, MPI_Datatype type, int root),
           host_message(buffer, count, type, root), count, type, root)

COLLECTIVE(Reduce, Ireduce, (REDUCTION, int root),
           OWN_BLOCK(send, count, type), AT_ROOT(receive, host_buffer(receive, count, type)), count, type, op, root)

COLLECTIVE(Allreduce, Iallreduce, (REDUCTION),
           host_buffer(send, count, type), host_buffer(receive, count, type), count, type, op)

COLLECTIVE(Scan, Iscan, (REDUCTION),
           host_buffer(send, count, type), host_buffer(receive, count, type), count, type, op)

COLLECTIVE(Exscan, Iexscan, (REDUCTION),
           host_buffer(send, count, type), host_buffer(receive, count, type), count, type, op)

COLLECTIVE(Gather, Igather, (SEND, RECEIVE, int root),
           OWN_BLOCK(send, send_count, send_type), send_count, send_type,
           AT_ROOT(receive, for_each_peer(receive, receive_count, receive_type, comm)), receive_count, receive_type,
           root)

COLLECTIVE(Gatherv, Igatherv, (SEND, RECEIVE_UNEVEN, int root),
           OWN_BLOCK(send, send_count, send_type), send_count, send_type,
           AT_ROOT(receive, uneven(receive, receive_counts, receive_starts, receive_type, comm)),
           receive_counts, receive_starts, receive_type, root)

COLLECTIVE(Scatter, Iscatter, (SEND, RECEIVE, int root),
           AT_ROOT(send, for_each_peer(send, send_count, send_type, comm)), send_count, send_type,
           OWN_BLOCK(receive, receive_count, receive_type), receive_count, receive_type, root)

COLLECTIVE(Scatterv, Iscatterv, (SEND_UNEVEN, RECEIVE, int root),
           AT_ROOT(send, uneven(send, send_counts, send_starts, send_type, comm)), send_counts, send_starts, send_type,
           OWN_BLOCK(receive, receive_count, receive_type), receive_count, receive_type, root)

COLLECTIVE(Allgather, Iallgather, (SEND, RECEIVE),
           host_buffer(send, send_count, send_type), send_count, send_type,
           for_each_peer(receive, receive_count, receive_type, comm), receive_count, receive_type)

COLLECTIVE(Allgatherv, Iallgatherv, (SEND, RECEIVE_UNEVEN),
           host_buffer(send, send_count, send_type), send_count, send_type,
           uneven(receive, receive_counts, receive_starts, receive_type, comm),
           receive_counts, receive_starts, receive_type)

COLLECTIVE(Alltoall, Ialltoall, (SEND, RECEIVE),
           for_each_peer(send, send_count, send_type, comm), send_count, send_type,
           for_each_peer(receive, receive_count, receive_type, comm), receive_count, receive_type)

COLLECTIVE(Alltoallv, Ialltoallv, (SEND_UNEVEN, RECEIVE_UNEVEN),
           uneven(send, send_counts, send_starts, send_type, comm), send_counts, send_starts, send_type,
           uneven(receive, receive_counts, receive_starts, receive_type, comm),
           receive_counts, receive_starts, receive_type)

// The wrappers that take counts. counted_calls.c includes this file once for each size of count, with
// `Count` and `Offset` as the types, and with COUNTED as a WRAP that adds the suffix to the name.

// ---- Point to point. ----

#define SIDE(Buffer) Buffer buffer, Count count, MPI_Datatype type, int peer, int tag, MPI_Comm comm
#define SIDE_ARGUMENTS buffer, count, type, peer, tag, comm
#define MESSAGE(...) ((struct message){__VA_ARGS__})

#define SEND(blocking, nonblocking, mode)                                                          \
    COUNTED(blocking, (SIDE(const void*)), (SIDE_ARGUMENTS),                                       \
            add_send(call, MESSAGE(SIDE_ARGUMENTS), mode))                                         \
    COUNTED(nonblocking, (SIDE(const void*), MPI_Request* request), (SIDE_ARGUMENTS, request),     \
            start_send(call, MESSAGE(SIDE_ARGUMENTS), mode, request))                              \
    COUNTED(blocking##_init, (SIDE(const void*), MPI_Request* request), (SIDE_ARGUMENTS, request), \
            prepare_send(call, MESSAGE(SIDE_ARGUMENTS), mode, request))
SEND(Send, Isend, SEND_STANDARD)
SEND(Bsend, Ibsend, SEND_BUFFERED)
SEND(Ssend, Issend, SEND_SYNCHRONOUS)
SEND(Rsend, Irsend, SEND_READY)

COUNTED(Recv, (SIDE(void*), MPI_Status* status), (SIDE_ARGUMENTS, status),
        add_receive(call, MESSAGE(SIDE_ARGUMENTS), &status))
COUNTED(Irecv, (SIDE(void*), MPI_Request* request), (SIDE_ARGUMENTS, request),
        start_receive(call, MESSAGE(SIDE_ARGUMENTS), request))
COUNTED(Recv_init, (SIDE(void*), MPI_Request* request), (SIDE_ARGUMENTS, request),
        prepare_receive(call, MESSAGE(SIDE_ARGUMENTS), request))

COUNTED(Mrecv, (void* buffer, Count count, MPI_Datatype type, MPI_Message* message, MPI_Status* status),
        (buffer, count, type, message, status),
        add_receive(call, matched_message(call, buffer, count, type, message), &status))
COUNTED(Imrecv, (void* buffer, Count count, MPI_Datatype type, MPI_Message* message, MPI_Request* request),
        (buffer, count, type, message, request),
        start_receive(call, matched_message(call, buffer, count, type, message), request))

COUNTED(Sendrecv,
        (const void* send, Count send_count, MPI_Datatype send_type, int to, int send_tag, SIDE(void*),
         MPI_Status* status),
        (send, send_count, send_type, to, send_tag, SIDE_ARGUMENTS, status),
        (add_send(call, MESSAGE(send, send_count, send_type, to, send_tag, comm), SEND_STANDARD),
         add_receive(call, MESSAGE(SIDE_ARGUMENTS), &status)))
COUNTED(Sendrecv_replace,
        (void* buffer, Count count, MPI_Datatype type, int to, int send_tag, int peer, int tag, MPI_Comm comm,
         MPI_Status* status),
        (buffer, count, type, to, send_tag, peer, tag, comm, status),
        (add_send(call, MESSAGE(buffer, count, type, to, send_tag, comm), SEND_STANDARD),
         add_receive(call, MESSAGE(SIDE_ARGUMENTS), &status)))

// ---- Collectives. ----

// Defines both forms. What follows the arguments is the fields of a `struct collective`.
#define COLLECTIVE(blocking, nonblocking, parameters, arguments, ...)                \
    COUNTED(blocking, (UNPACK parameters, MPI_Comm comm), (UNPACK arguments, comm),  \
            add_collective(call, (&(struct collective){.comm = comm, __VA_ARGS__}))) \
    COUNTED(nonblocking, (UNPACK parameters, MPI_Comm comm, MPI_Request* request),   \
            (UNPACK arguments, comm, request),                                       \
            start_collective(call, (&(struct collective){.comm = comm, __VA_ARGS__}), request))

// A side is plain, or has the counts of a `v` form, or the counts and types of a `w` form. Each has its
// parameters, its arguments and its `struct side`.
#define PLAIN_PARAMETERS(name) name##_buffer name, Count name##_count, MPI_Datatype name##_type
#define PLAIN_ARGUMENTS(name) name, name##_count, name##_type
#define PLAIN_SIDE(name) {.buffer = name, .count = name##_count, .type = name##_type}

#define COUNTS(name, array) .counts_name = name, .count_bytes = sizeof(Count), .counts = array
#define V_PARAMETERS(name) \
    name##_buffer name, const Count name##_counts[], const Offset name##_offsets[], MPI_Datatype name##_type
#define V_ARGUMENTS(name) name, name##_counts, name##_offsets, name##_type
#define V_SIDE(name) {.buffer = name, .type = name##_type, COUNTS(#name "counts", name##_counts)}

#define W_PARAMETERS_WITH(Offset, name)                                             \
    name##_buffer name, const Count name##_counts[], const Offset name##_offsets[], \
        const MPI_Datatype name##_types[]
#define W_PARAMETERS(name) W_PARAMETERS_WITH(Offset, name)
#define W_ARGUMENTS(name) name, name##_counts, name##_offsets, name##_types
#define W_SIDE(name) \
    {.buffer = name, COUNTS(#name "counts", name##_counts), .types = name##_types, .has_types = true}

// The type of each side's buffer.
#define send_buffer const void*
#define recv_buffer void*

#define EXCHANGE(blocking, nonblocking, which, SEND, RECV)                                \
    COLLECTIVE(blocking, nonblocking, (SEND##_PARAMETERS(send), RECV##_PARAMETERS(recv)), \
               (SEND##_ARGUMENTS(send), RECV##_ARGUMENTS(recv)), .kind = which,           \
               .send = SEND##_SIDE(send), .receive = RECV##_SIDE(recv))
EXCHANGE(Allgather, Iallgather, ALLGATHER, PLAIN, PLAIN)
EXCHANGE(Allgatherv, Iallgatherv, ALLGATHER, PLAIN, V)
EXCHANGE(Alltoall, Ialltoall, ALLTOALL, PLAIN, PLAIN)
EXCHANGE(Alltoallv, Ialltoallv, ALLTOALL, V, V)
EXCHANGE(Alltoallw, Ialltoallw, ALLTOALL, W, W)
EXCHANGE(Neighbor_allgather, Ineighbor_allgather, NEIGHBOR, PLAIN, PLAIN)
EXCHANGE(Neighbor_allgatherv, Ineighbor_allgatherv, NEIGHBOR, PLAIN, V)
EXCHANGE(Neighbor_alltoall, Ineighbor_alltoall, NEIGHBOR, PLAIN, PLAIN)
EXCHANGE(Neighbor_alltoallv, Ineighbor_alltoallv, NEIGHBOR, V, V)
COLLECTIVE(Neighbor_alltoallw, Ineighbor_alltoallw,
           (W_PARAMETERS_WITH(MPI_Aint, send), W_PARAMETERS_WITH(MPI_Aint, recv)),
           (W_ARGUMENTS(send), W_ARGUMENTS(recv)), .kind = NEIGHBOR, .send = W_SIDE(send),
           .receive = W_SIDE(recv))

#define ROOTED(blocking, nonblocking, which, SEND, RECV)                                            \
    COLLECTIVE(blocking, nonblocking, (SEND##_PARAMETERS(send), RECV##_PARAMETERS(recv), int root), \
               (SEND##_ARGUMENTS(send), RECV##_ARGUMENTS(recv), root), .kind = which, .root = root, \
               .send = SEND##_SIDE(send), .receive = RECV##_SIDE(recv))
ROOTED(Gather, Igather, GATHER, PLAIN, PLAIN)
ROOTED(Gatherv, Igatherv, GATHER, PLAIN, V)
ROOTED(Scatter, Iscatter, SCATTER, PLAIN, PLAIN)
ROOTED(Scatterv, Iscatterv, SCATTER, V, PLAIN)

#define BOTH_SIDES(from, to)                                \
    .send = {.buffer = from, .count = count, .type = type}, \
    .receive = {.buffer = to, .count = count, .type = type}
COLLECTIVE(Bcast, Ibcast, (void* buffer, Count count, MPI_Datatype type, int root),
           (buffer, count, type, root), .kind = BCAST, .root = root, BOTH_SIDES(buffer, buffer))

#define REDUCED const void* send, void* recv, Count count, MPI_Datatype type, MPI_Op op
COLLECTIVE(Reduce, Ireduce, (REDUCED, int root), (send, recv, count, type, op, root), .kind = REDUCE,
           .op = op, .root = root, BOTH_SIDES(send, recv))

#define REDUCTION(blocking, nonblocking, which)                                                \
    COLLECTIVE(blocking, nonblocking, (REDUCED), (send, recv, count, type, op), .kind = which, \
               .op = op, BOTH_SIDES(send, recv))
REDUCTION(Allreduce, Iallreduce, ALLREDUCE)
REDUCTION(Scan, Iscan, SCAN)
REDUCTION(Exscan, Iexscan, EXSCAN)
REDUCTION(Reduce_scatter_block, Ireduce_scatter_block, REDUCE_SCATTER)
COLLECTIVE(Reduce_scatter, Ireduce_scatter,
           (const void* send, void* recv, const Count counts[], MPI_Datatype type, MPI_Op op),
           (send, recv, counts, type, op), .kind = REDUCE_SCATTER, .op = op,
           .send = {.buffer = send, .type = type, COUNTS("recvcounts", counts)},
           .receive = {.buffer = recv, .type = type})

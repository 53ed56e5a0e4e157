// Blocking and persistent sends and receives. The non-blocking ones are in staging.c.
#include "cray.h"

#define SEND(name)                                                                                   \
    DEFINE(name, const void* buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm) { \
        return INNER(name)(host_message(buffer, count, type, to), count, type, to, tag, comm);       \
    }
SEND(Send)
SEND(Bsend)
SEND(Rsend)
SEND(Ssend)

#define PERSISTENT(name, Buffer)                                                                            \
    DEFINE(name, Buffer buffer, int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm,             \
           MPI_Request* request) {                                                                          \
        return INNER(name)(host_message(buffer, count, type, peer), count, type, peer, tag, comm, request); \
    }
PERSISTENT(Send_init, const void*)
PERSISTENT(Bsend_init, const void*)
PERSISTENT(Rsend_init, const void*)
PERSISTENT(Ssend_init, const void*)
PERSISTENT(Recv_init, void*)

DEFINE(Recv, void* buffer, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm, MPI_Status* status) {
    return INNER(Recv)(host_message(buffer, count, type, from), count, type, from, tag, comm, status);
}

DEFINE(Sendrecv, const void* send, int send_count, MPI_Datatype send_type, int to, int send_tag, void* receive,
       int receive_count, MPI_Datatype receive_type, int from, int receive_tag, MPI_Comm comm, MPI_Status* status) {
    return INNER(Sendrecv)(host_message(send, send_count, send_type, to), send_count, send_type, to, send_tag,
                           host_message(receive, receive_count, receive_type, from), receive_count, receive_type,
                           from, receive_tag, comm, status);
}

DEFINE(Sendrecv_replace, void* buffer, int count, MPI_Datatype type, int to, int send_tag, int from, int receive_tag,
       MPI_Comm comm, MPI_Status* status) {
    return INNER(Sendrecv_replace)(host_buffer(buffer, count, type), count, type, to, send_tag, from, receive_tag,
                                   comm, status);
}

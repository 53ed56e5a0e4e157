// Non-blocking sends and receives, which go through a copy on the host.
//
// A send reads device memory at once, and a receive writes it only when a wait or test call
// completes it. These are the least convenient moments that MPI allows, so that a program which
// forgets to synchronise, or to wait, gets wrong values on every run.
#include "cray.h"

#include <pthread.h>
#include <stdlib.h>

struct staged {
    struct staged* next;
    MPI_Request request;
    // Where a receive's data goes. For a send, and once it is delivered, `type` is MPI_DATATYPE_NULL.
    void* backing;
    int count;
    MPI_Datatype type;
    MPI_Count size;
    char packed[];
};

static struct staged* _Atomic pending;
static pthread_mutex_t pending_lock = PTHREAD_MUTEX_INITIALIZER;

static void* allocate(size_t size) {
    void* memory = malloc(size);
    if (!memory) abort_job("Out of memory: cannot allocate %zu bytes to stage a message", size);
    return memory;
}

static bool needs_staging(const void* buffer, int count, MPI_Datatype type, int peer) {
    return count > 0 && peer != MPI_PROC_NULL && on_device(buffer, type);
}

// A receive starts as a copy too, so that a shorter message leaves the rest of the buffer as it is.
static struct staged* copy_to_host(const void* buffer, int count, MPI_Datatype type) {
    void* backing = host_buffer(buffer, count, type);
    MPI_Count size, position = 0;
    PMPI_Pack_size_c(count, type, MPI_COMM_SELF, &size);
    struct staged* copy = allocate(sizeof *copy + size);
    *copy = (struct staged){.backing = backing, .count = count, .type = MPI_DATATYPE_NULL, .size = size};
    PMPI_Pack_c(backing, count, type, copy->packed, copy->size, &position, MPI_COMM_SELF);
    return copy;
}

// Unpacking leaves the gaps of a derived type alone, where another receive may have written.
static void deliver(struct staged* copy) {
    if (copy->type == MPI_DATATYPE_NULL) return;
    MPI_Count position = 0;
    PMPI_Unpack_c(copy->packed, copy->size, &position, copy->backing, copy->count, copy->type, MPI_COMM_SELF);
    PMPI_Type_free(&copy->type);
}

static void remember(struct staged* copy) {
    pthread_mutex_lock(&pending_lock);
    copy->next = pending;
    pending = copy;
    pthread_mutex_unlock(&pending_lock);
}

// Takes a request's copy off the list. A request for host memory has none.
static struct staged* take(MPI_Request request) {
    pthread_mutex_lock(&pending_lock);
    struct staged *copy = pending, *previous = NULL;
    for (; copy && copy->request != request; copy = copy->next) previous = copy;
    if (copy && previous) previous->next = copy->next;
    if (copy && !previous) pending = copy->next;
    pthread_mutex_unlock(&pending_lock);
    return copy;
}

static int started(int result, struct staged* copy, const MPI_Request* request) {
    if (result != MPI_SUCCESS) {
        free(copy);
        return result;
    }
    copy->request = *request;
    remember(copy);
    return result;
}

#define SEND(name)                                                                                                    \
    DEFINE(name, const void* buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,                    \
           MPI_Request* request) {                                                                                    \
        if (!needs_staging(buffer, count, type, to)) return INNER(name)(buffer, count, type, to, tag, comm, request); \
        struct staged* copy = copy_to_host(buffer, count, type);                                                      \
        return started(PMPI_##name##_c(copy->packed, copy->size, MPI_PACKED, to, tag, comm, request), copy, request); \
    }
SEND(Isend)
SEND(Ibsend)
SEND(Irsend)
SEND(Issend)

DEFINE(Irecv, void* buffer, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm, MPI_Request* request) {
    if (!needs_staging(buffer, count, type, from)) return INNER(Irecv)(buffer, count, type, from, tag, comm, request);
    struct staged* copy = copy_to_host(buffer, count, type);
    // The program may free its type before the receive is complete.
    PMPI_Type_dup(type, &copy->type);
    return started(PMPI_Irecv_c(copy->packed, copy->size, MPI_PACKED, from, tag, comm, request), copy, request);
}

// The copies of some requests, or NULL if none is staged. They are off the list during a wait or
// test call, as MPICH may give a completed request's handle to another thread at once.
static struct staged** take_all(int count, const MPI_Request* requests) {
    if (!pending || count <= 0 || !requests) return NULL;
    struct staged** copies = allocate(count * sizeof *copies);
    for (int index = 0; index < count; index++) copies[index] = take(requests[index]);
    return copies;
}

// MPICH has set each request that it completed to MPI_REQUEST_NULL.
static void finish_completed(struct staged** copies, int count, const MPI_Request* requests) {
    for (int index = 0; copies && index < count; index++) {
        if (!copies[index]) continue;
        if (requests[index] == MPI_REQUEST_NULL) {
            deliver(copies[index]);
            free(copies[index]);
        } else {
            remember(copies[index]);
        }
    }
    free(copies);
}

#define COMPLETE(count, requests, call)                 \
    struct staged** copies = take_all(count, requests); \
    int result = call;                                  \
    finish_completed(copies, count, requests);          \
    return result

DEFINE(Wait, MPI_Request* request, MPI_Status* status) { COMPLETE(1, request, INNER(Wait)(request, status)); }

DEFINE(Test, MPI_Request* request, int* is_done, MPI_Status* status) {
    COMPLETE(1, request, INNER(Test)(request, is_done, status));
}

DEFINE(Waitall, int count, MPI_Request requests[], MPI_Status statuses[]) {
    COMPLETE(count, requests, INNER(Waitall)(count, requests, statuses));
}

DEFINE(Testall, int count, MPI_Request requests[], int* is_done, MPI_Status statuses[]) {
    COMPLETE(count, requests, INNER(Testall)(count, requests, is_done, statuses));
}

DEFINE(Waitany, int count, MPI_Request requests[], int* index, MPI_Status* status) {
    COMPLETE(count, requests, INNER(Waitany)(count, requests, index, status));
}

DEFINE(Testany, int count, MPI_Request requests[], int* index, int* is_done, MPI_Status* status) {
    COMPLETE(count, requests, INNER(Testany)(count, requests, index, is_done, status));
}

DEFINE(Waitsome, int count, MPI_Request requests[], int* done, int indices[], MPI_Status statuses[]) {
    COMPLETE(count, requests, INNER(Waitsome)(count, requests, done, indices, statuses));
}

DEFINE(Testsome, int count, MPI_Request requests[], int* done, int indices[], MPI_Status statuses[]) {
    COMPLETE(count, requests, INNER(Testsome)(count, requests, done, indices, statuses));
}

DEFINE(Request_get_status, MPI_Request request, int* is_done, MPI_Status* status) {
    int result = INNER(Request_get_status)(request, is_done, status);
    struct staged* copy = take(request);
    if (copy && result == MPI_SUCCESS && *is_done) deliver(copy);
    if (copy) remember(copy);
    return result;
}

DEFINE(Request_free, MPI_Request* request) {
    struct staged* copy = request ? take(*request) : NULL;
    if (copy && copy->type != MPI_DATATYPE_NULL) {
        abort_job("MPI_Request_free of a receive into device memory is not supported here. Call MPI_Wait instead.");
    }
    // A send's copy is never freed, as nothing will tell when MPICH has finished with it.
    return INNER(Request_free)(request);
}

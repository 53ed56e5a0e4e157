#include "requests.h"

#include <stdlib.h>

#include "table.h"

enum {
    // A program that leaks its requests must not make us leak memory.
    MAX_REQUESTS = 65536,
    // Among the requests that share a handle, so many are compared with the program's variable.
    MAX_COMPARED = 32,
};

static struct table requests;
// Finished ones are kept for reuse.
static struct request* spare_requests;
static size_t allocated_requests;

// Until the program cancels something, no status needs to be asked about that.
static atomic_bool has_cancelled;

uint64_t new_request_id(void) {
    static atomic_uint_least64_t count;
    return atomic_fetch_add_explicit(&count, 1, memory_order_relaxed) + 1;
}

uint64_t expect_request(struct mpi_call* call, MPI_Request* request) {
    if (require_pointer(call, request, "request")) call->request = request;
    return new_request_id();
}

void release_operation(struct operation* operation) {
    pending_remove(operation->slot);
    operation->slot = NO_SLOT;
    operation->id = 0;
}

// Records that the operation's end will not be seen.
static void abandon(struct mpi_call* call, struct operation* operation) {
    if (operation->id) call_add(&call->call, ENTRY_MPI_FREE, &operation->id, sizeof operation->id);
    operation->id = 0;
}

// The tables must be locked.
static void push(struct request* request) {
    request->older = table_get(&requests, KEY(request->handle));
    table_set(&requests, KEY(request->handle), request);
}

void add_request(struct mpi_call* call) {
    lock_tables();
    struct request* request = spare_requests;
    if (request) spare_requests = request->older;
    else if (allocated_requests < MAX_REQUESTS && (request = malloc(sizeof *request))) allocated_requests++;
    if (request) {
        *request = (struct request){call->operation, *call->request, call->request, NULL, false};
        push(request);
    }
    unlock_tables();
    if (!request) {
        record_unfollowed(&call->call, "more than 65,536 requests at once");
        abandon(call, &call->operation);
        release_operation(&call->operation);
    }
}

static void free_request(struct request* request) {
    lock_tables();
    request->older = spare_requests;
    spare_requests = request;
    unlock_tables();
}

struct request* take_request(const MPI_Request* variable) {
    lock_tables();
    struct request *newest = table_get(&requests, KEY(*variable)), *taken = newest;
    if (newest) {
        struct request **link = &newest, **chosen = &newest;
        int matches = 0;
        for (int i = 0; *link && i < MAX_COMPARED; i++, link = &(*link)->older) {
            if ((*link)->variable == variable && matches++ == 0) chosen = link;
        }
        taken = *chosen;
        taken->is_guess = newest->older && matches != 1;
        *chosen = taken->older;
        table_set(&requests, KEY(*variable), newest);
    }
    unlock_tables();
    return taken;
}

void put_back_request(struct request* request) {
    lock_tables();
    push(request);
    unlock_tables();
}

static bool has_buffer_changed(const struct operation* operation) {
    return has_changed(operation->checksum, &operation->message.buffer, operation->type);
}

static void read_envelope(const struct operation* receive, const MPI_Status* status,
                          struct completion_entry* completion) {
    if (receive->message.peer.world == PEER_NULL) return;
    MPI_Count bytes = 0;
    INNER(Get_elements_x)(status, MPI_BYTE, &bytes);
    completion->source = peer_of(receive->peers, status->MPI_SOURCE).world;
    completion->tag = status->MPI_TAG;
    completion->bytes = bytes > 0 ? bytes : 0;
}

uint64_t complete_operation(struct mpi_call* call, struct operation* operation, const MPI_Status* status) {
    struct completion_entry completion = {.request = operation->id, .source = PEER_NONE};
    int is_cancelled = 0;
    if (status && operation->id && has_cancelled) INNER(Test_cancelled)(status, &is_cancelled);
    bool has_envelope = operation->kind == OPERATION_RECEIVE || operation->kind == OPERATION_PROBE;
    if (status && has_envelope && !is_cancelled) read_envelope(operation, status, &completion);
    if (operation->kind == OPERATION_RECEIVE && completion.source >= 0) {
        record_message(CHANNEL_RECEIVES, operation->message.communicator, completion.source, completion.tag);
    }
    completion.is_cancelled = is_cancelled;
    completion.is_buffer_changed = has_buffer_changed(operation);
    call_add(&call->call, ENTRY_MPI_COMPLETE, &completion, sizeof completion);
    operation->id = 0;
    return operation->kind == OPERATION_RECEIVE ? completion.bytes : 0;
}

// A wait has ended for one of several requests with the same handle, and we cannot tell which. To name the
// wrong one could give a false finding, so none of them is judged from here on. They stay pending, so a
// leak still shows.
static void stop_judging(struct mpi_call* call, struct request* guess) {
    lock_tables();
    guess->older = table_get(&requests, KEY(guess->handle));
    // If the wait was for all of them, it does not matter which is which.
    struct request* request = guess->older ? guess : NULL;
    for (; request && request->operation.id; request = request->older) {
        struct operation* operation = &request->operation;
        // Until now all of them were in flight, so a changed buffer is still a fault.
        if (operation->kind == OPERATION_SEND && !has_buffer_changed(operation)) abandon(call, operation);
        else complete_operation(call, operation, NULL);
    }
    unlock_tables();
}

void finish_request(struct mpi_call* call, struct request* request, const MPI_Status* status) {
    if (request->is_guess) stop_judging(call, request);
    if (request->operation.id) complete_operation(call, &request->operation, status);
    release_operation(&request->operation);
    if (request->operation.is_persistent) put_back_request(request);
    else free_request(request);
}

static struct request* take_argument(struct mpi_call* call, const MPI_Request* handle) {
    return call->is_recorded && require_pointer(call, handle, "request") ? take_request(handle) : NULL;
}

DEFINE(Cancel, MPI_Request* handle) {
    struct mpi_call call;
    BEGIN(&call, Cancel);
    has_cancelled = true;
    struct request* request = take_argument(&call, handle);
    if (request) {
        uint64_t id = request->operation.id;
        if (id) call_add(&call.call, ENTRY_MPI_CANCEL, &id, sizeof id);
        put_back_request(request);
    }
    return end_call(&call, FORWARD(Cancel, handle));
}

DEFINE(Request_free, MPI_Request* handle) {
    struct mpi_call call;
    BEGIN(&call, Request_free);
    struct request* request = take_argument(&call, handle);
    if (request) {
        if (!request->is_guess) abandon(&call, &request->operation);
        request->operation.is_persistent = false;
        finish_request(&call, request, NULL);
    }
    return end_call(&call, FORWARD(Request_free, handle));
}

// It tells that an operation has ended, and leaves its request for a wait to free.
DEFINE(Request_get_status, MPI_Request handle, int* flag, MPI_Status* status) {
    struct mpi_call call;
    if (!BEGIN(&call, Request_get_status)) return FORWARD(Request_get_status, handle, flag, status);
    require_pointer(&call, flag, "flag");
    status = status_or(&call, status, &call.own_status);
    int result = FORWARD(Request_get_status, handle, flag, status);
    if (result != MPI_SUCCESS) return end_call(&call, result);
    if (!*flag) return end_idle_call(&call, result);
    struct request* request = take_request(&handle);
    if (request) {
        call_add(&call.call, ENTRY_MPI_WAIT_ALL, NULL, 0);
        struct operation* operation = &request->operation;
        if (request->is_guess) {
            stop_judging(&call, request);
        } else if (operation->id) {
            complete_operation(&call, operation, status);
            release_operation(operation);
        }
        put_back_request(request);
    }
    return end_call(&call, result);
}

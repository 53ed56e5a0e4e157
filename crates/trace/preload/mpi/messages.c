// Sends, receives and probes. The wrappers that take a count are in counted_calls.h.
#include "messages.h"

#include <limits.h>
#include <stdlib.h>

#include "requests.h"
#include "table.h"

int max_tag = INT_MAX;

// The source, tag and communicator of each message that a matched probe has found, until it is received.
static struct table matched_messages;

static void describe(struct operation* operation, enum operation_kind kind, struct message message,
                     enum send_mode mode) {
    struct communicator communicator = communicator_of(message.comm);
    const struct datatype* type = datatype_of(message.type);
    enum tag_kind tag_kind = message.tag == MPI_ANY_TAG                   ? TAG_ANY
                             : message.tag >= 0 && message.tag <= max_tag ? TAG_VALUE
                                                                          : TAG_INVALID;
    *operation = (struct operation){
        .kind = kind,
        .slot = NO_SLOT,
        .message = {.buffer = buffer_of(message.buffer, message.count, type),
                    .communicator = communicator.id,
                    .peer = peer_of(communicator.peers, message.peer),
                    .tag = message.tag,
                    .tag_kind = tag_kind,
                    .mode = mode},
        .peers = communicator.peers,
        .type = type,
    };
}

static uint64_t bytes_of(const struct operation* operation) {
    if (operation->message.peer.world == PEER_NULL) return 0;
    return bytes_in(operation->message.buffer.count, operation->type);
}

void count_send(const struct message_entry* message, uint64_t bytes) {
    if (message->peer.world >= 0) record_traffic(message->peer.world, bytes);
}

// A send is on its channel from its start, as the receiver may take it before the call returns.
static void open_send(const struct message_entry* send) {
    if (send->peer.world < 0 || send->tag_kind != TAG_VALUE) return;
    record_message(CHANNEL_SENDS, send->communicator, send->peer.world, send->tag);
}

// Has the send counted once MPI has accepted it.
static void expect_send(struct mpi_call* call) {
    call->sent = call->operation.message;
    call->sent_bytes = bytes_of(&call->operation);
}

void add_send(struct mpi_call* call, struct message message, enum send_mode mode) {
    describe(&call->operation, OPERATION_SEND, message, mode);
    call_add(&call->call, ENTRY_MPI_SEND, &call->operation.message, sizeof(struct message_entry));
    open_send(&call->operation.message);
    expect_send(call);
    call->bytes += call->sent_bytes;
}

void add_receive(struct mpi_call* call, struct message message, MPI_Status** status) {
    describe(&call->operation, OPERATION_RECEIVE, message, SEND_STANDARD);
    call_add(&call->call, ENTRY_MPI_RECEIVE, &call->operation.message, sizeof(struct message_entry));
    call->status = *status = status_or(call, *status, &call->own_status);
}

static void start(struct mpi_call* call, struct operation* operation, uint64_t id) {
    struct message_entry* message = &operation->message;
    uint16_t kind = operation->kind == OPERATION_SEND ? ENTRY_MPI_SEND : ENTRY_MPI_RECEIVE;
    message->request = operation->id = id;
    call_add(&call->call, kind, message, sizeof *message);
    if (operation->kind == OPERATION_SEND) open_send(message);
    operation->slot = pending_add(&call->call, kind, message, sizeof *message);
    call->bytes += bytes_of(operation);
    if (operation->kind == OPERATION_SEND && message->peer.world != PEER_NULL) {
        operation->checksum = take_checksum(call->call.stack, &message->buffer, operation->type);
    }
}

void start_send(struct mpi_call* call, struct message message, enum send_mode mode, MPI_Request* request) {
    describe(&call->operation, OPERATION_SEND, message, mode);
    start(call, &call->operation, expect_request(call, request));
    expect_send(call);
}

void start_receive(struct mpi_call* call, struct message message, MPI_Request* request) {
    describe(&call->operation, OPERATION_RECEIVE, message, SEND_STANDARD);
    start(call, &call->operation, expect_request(call, request));
}

void prepare_send(struct mpi_call* call, struct message message, enum send_mode mode, MPI_Request* request) {
    describe(&call->operation, OPERATION_SEND, message, mode);
    call->operation.is_persistent = true;
    expect_request(call, request);
}

void prepare_receive(struct mpi_call* call, struct message message, MPI_Request* request) {
    describe(&call->operation, OPERATION_RECEIVE, message, SEND_STANDARD);
    call->operation.is_persistent = true;
    expect_request(call, request);
}

static void start_persistent(struct mpi_call* call, int count, const MPI_Request* handles) {
    for (int i = 0; i < count; i++) {
        struct request* request = take_request(&handles[i]);
        if (!request) continue;
        struct operation* operation = &request->operation;
        if (operation->is_persistent && !operation->id) {
            start(call, operation, new_request_id());
            operation->started_by = call->call.number;
        }
        put_back_request(request);
    }
}

// Counts the sends that the call has started, or takes back its operations if it has failed.
static int end_start(struct mpi_call* call, int count, const MPI_Request* handles, int result) {
    for (int i = 0; call->is_recorded && handles && i < count; i++) {
        struct request* request = take_request(&handles[i]);
        if (!request) continue;
        struct operation* operation = &request->operation;
        if (operation->is_persistent && operation->id && operation->started_by == call->call.number) {
            if (result != MPI_SUCCESS) release_operation(operation);
            else if (operation->kind == OPERATION_SEND) count_send(&operation->message, bytes_of(operation));
        }
        put_back_request(request);
    }
    return end_call(call, result);
}

DEFINE(Start, MPI_Request* request) {
    struct mpi_call call;
    if (BEGIN(&call, Start) && require_pointer(&call, request, "request")) {
        start_persistent(&call, 1, request);
    }
    return end_start(&call, 1, request, FORWARD(Start, request));
}

DEFINE(Startall, int count, MPI_Request requests[]) {
    struct mpi_call call;
    if (BEGIN(&call, Startall) && count > 0 && require_pointer(&call, requests, "array_of_requests")) {
        start_persistent(&call, count, requests);
    }
    return end_start(&call, count, requests, FORWARD(Startall, count, requests));
}

static void add_probe(struct mpi_call* call, int source, int tag, MPI_Comm comm, MPI_Status** status) {
    describe(&call->operation, OPERATION_RECEIVE, (struct message){NULL, 0, 0, source, tag, comm},
             SEND_STANDARD);
    call->operation.kind = OPERATION_PROBE;
    call->operation.message.buffer.datatype = UNKNOWN_DATATYPE;
    call_add(&call->call, ENTRY_MPI_PROBE, &call->operation.message, sizeof(struct message_entry));
    call->status = *status = status_or(call, *status, &call->own_status);
}

// `flag` is NULL for a probe that blocks, and `handle` for one that is not a matched probe.
static int end_probe(struct mpi_call* call, int result, MPI_Comm comm, const int* flag,
                     const MPI_Message* handle) {
    if (!call->is_recorded || result != MPI_SUCCESS) return end_call(call, result);
    if (flag && !*flag) return end_idle_call(call, result);
    struct message* found = handle && *handle != MPI_MESSAGE_NO_PROC ? malloc(sizeof *found) : NULL;
    if (found) {
        const MPI_Status* status = call->status;
        *found = (struct message){.peer = status->MPI_SOURCE, .tag = status->MPI_TAG, .comm = comm};
        lock_tables();
        free(table_get(&matched_messages, KEY(*handle)));
        table_set(&matched_messages, KEY(*handle), found);
        unlock_tables();
    }
    return end_call(call, result);
}

struct message matched_message(struct mpi_call* call, void* buffer, int64_t count, MPI_Datatype type,
                               const MPI_Message* handle) {
    struct message message = {buffer, count, type, MPI_PROC_NULL, MPI_ANY_TAG, MPI_COMM_SELF};
    if (!require_pointer(call, handle, "message")) return message;
    lock_tables();
    struct message* found = table_get(&matched_messages, KEY(*handle));
    table_set(&matched_messages, KEY(*handle), NULL);
    unlock_tables();
    if (found) message = (struct message){buffer, count, type, found->peer, found->tag, found->comm};
    free(found);
    return message;
}

DEFINE(Probe, int source, int tag, MPI_Comm comm, MPI_Status* status) {
    struct mpi_call call;
    if (BEGIN(&call, Probe)) add_probe(&call, source, tag, comm, &status);
    return end_probe(&call, FORWARD(Probe, source, tag, comm, status), comm, NULL, NULL);
}

DEFINE(Iprobe, int source, int tag, MPI_Comm comm, int* flag, MPI_Status* status) {
    struct mpi_call call;
    if (BEGIN(&call, Iprobe)) {
        add_probe(&call, source, tag, comm, &status);
        require_pointer(&call, flag, "flag");
    }
    return end_probe(&call, FORWARD(Iprobe, source, tag, comm, flag, status), comm, flag, NULL);
}

DEFINE(Mprobe, int source, int tag, MPI_Comm comm, MPI_Message* message, MPI_Status* status) {
    struct mpi_call call;
    if (BEGIN(&call, Mprobe)) {
        add_probe(&call, source, tag, comm, &status);
        require_pointer(&call, message, "message");
    }
    return end_probe(&call, FORWARD(Mprobe, source, tag, comm, message, status), comm, NULL, message);
}

DEFINE(Improbe, int source, int tag, MPI_Comm comm, int* flag, MPI_Message* message, MPI_Status* status) {
    struct mpi_call call;
    if (BEGIN(&call, Improbe)) {
        add_probe(&call, source, tag, comm, &status);
        require_pointer(&call, flag, "flag");
        require_pointer(&call, message, "message");
    }
    return end_probe(&call, FORWARD(Improbe, source, tag, comm, flag, message, status), comm, flag, message);
}

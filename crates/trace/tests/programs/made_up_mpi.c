// Writes the entries that the wrappers of MPI would, with no MPI. It is built into the library.
#include "core.h"
#include "mpi/entries.h"

enum { DOUBLE = UNKNOWN_DATATYPE + 1, MAX_REQUESTS = 4 };

#define BEGIN(name)                                          \
    static struct function function = {#name, LAYER_MPI, 0}; \
    struct call call;                                        \
    CALL_BEGIN(&call, &function)

static struct request {
    struct message_entry message;
    uint16_t kind;
    uint32_t slot;
} requests[MAX_REQUESTS];
static size_t request_count;

// Leaves the record of a rank that had been in its call for a second when the job was ended.
static void hang(void) {
    ((struct thread_slot*)current_call())->call.start -= SECOND;
    header->is_frozen = 1;
    syscall(SYS_exit_group, 0);
}

EXPORTED void init(int rank, int size) {
    BEGIN(MPI_Init);
    call_add(&call, ENTRY_MPI_INIT, NULL, 0);
    record_rank(rank, size, 0, "A made-up MPI");
    struct __attribute__((packed)) {
        struct communicator_entry entry;
        struct rank_run ranks;
    } world = {{WORLD_COMMUNICATOR, 1, 0}, {0, 1, size}};
    record_definition(ENTRY_MPI_COMMUNICATOR, &world, sizeof world);
    struct {
        struct datatype_entry entry;
        struct stripes layout;
        char name[16];
    } type = {{DOUBLE, SIGNATURE_NAMED, 1, 8, 8, 0, 8}, {0, 8, 8, 1}, "MPI_DOUBLE"};
    record_definition(ENTRY_MPI_DATATYPE, &type, sizeof type);
    record_phase(PHASE_INITIALIZED);
    call_end(&call, 0);
}

static void start(struct call* call, uint16_t kind, double* buffer, int peer) {
    struct message_entry message = {.buffer = {(uintptr_t)buffer, 1, DOUBLE, MEMORY_HOST},
                                    .communicator = WORLD_COMMUNICATOR,
                                    .request = call->number,
                                    .peer = {peer, peer}};
    call_add(call, kind, &message, sizeof message);
    uint32_t slot = pending_add(call, kind, &message, sizeof message);
    requests[request_count++] = (struct request){message, kind, slot};
    call_end(call, sizeof *buffer);
}

EXPORTED void irecv(double* buffer, int source) {
    BEGIN(MPI_Irecv);
    start(&call, ENTRY_MPI_RECEIVE, buffer, source);
}

EXPORTED void isend(double* buffer, int destination) {
    BEGIN(MPI_Isend);
    record_message(CHANNEL_SENDS, WORLD_COMMUNICATOR, destination, 0);
    record_traffic(destination, sizeof *buffer);
    start(&call, ENTRY_MPI_SEND, buffer, destination);
}

EXPORTED void waitall(bool hangs) {
    BEGIN(MPI_Waitall);
    call_add(&call, ENTRY_MPI_WAIT_ALL, NULL, 0);
    for (size_t i = 0; i < request_count; i++) pending_await(&call, requests[i].slot);
    if (hangs) hang();
    for (size_t i = 0; i < request_count; i++) {
        struct completion_entry end = {.request = requests[i].message.request, .source = PEER_NONE};
        if (requests[i].kind == ENTRY_MPI_RECEIVE) {
            end.source = requests[i].message.peer.world;
            end.bytes = sizeof(double);
            record_message(CHANNEL_RECEIVES, WORLD_COMMUNICATOR, end.source, 0);
        }
        call_add(&call, ENTRY_MPI_COMPLETE, &end, sizeof end);
        pending_remove(requests[i].slot);
    }
    request_count = 0;
    call_end(&call, 0);
}

EXPORTED void allreduce(double* term, double* sum, bool hangs) {
    BEGIN(MPI_Allreduce);
    static uint64_t sequence;
    struct collective_entry entry = {.communicator = WORLD_COMMUNICATOR,
                                     .sequence = sequence++,
                                     .send = {(uintptr_t)term, 1, DOUBLE, MEMORY_HOST},
                                     .receive = {(uintptr_t)sum, 1, DOUBLE, MEMORY_HOST},
                                     .root = {0, PEER_NONE},
                                     .kind = ALLREDUCE,
                                     .reduction = PREDEFINED_REDUCTIONS};
    call_add(&call, ENTRY_MPI_COLLECTIVE, &entry, sizeof entry);
    record_on_channel(CHANNEL_COLLECTIVES, WORLD_COMMUNICATOR, 0, 0);
    if (hangs) hang();
    call_end(&call, sizeof *term);
}

EXPORTED void finalize(void) {
    BEGIN(MPI_Finalize);
    call_add(&call, ENTRY_MPI_FINALIZE, NULL, 0);
    record_phase(PHASE_FINALIZED);
    call_end(&call, 0);
}

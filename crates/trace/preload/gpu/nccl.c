// Records NCCL and RCCL, which have the same calls.
//
// A call outside ncclGroupStart and ncclGroupEnd is a group of its own. A group's communicators are made,
// and its operations launched, by the call that ends it.
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "../core.h"
#include "vendor.h"

enum { IN_PROGRESS = 7 };
enum { MAX_COMMUNICATORS = 256, MAX_GROUP_STREAMS = 16, MAX_GROUP_COMMUNICATORS = 16 };

struct unique_id {
    char bytes[128];
};

struct communicator {
    handle handle;
    // The same in all its ranks.
    uint64_t id;
    uint32_t rank, size;
    uint64_t splits, collectives;
    // For each peer, the count of sends and then that of receives.
    uint64_t* exchanges;
    // A bit for each kind of collective that it has run.
    uint64_t used_functions;
};

// NCCL lets one thread at a time use a communicator, so the lock is only for the table.
static struct communicator communicators[MAX_COMMUNICATORS];
static pthread_mutex_t table_lock = PTHREAD_MUTEX_INITIALIZER;

// The calling thread's group.
static _Thread_local struct {
    unsigned depth, stream_count, joining_count;
    // The number of its first operation's call, plus 1.
    uint64_t number;
    struct group_lists {
        struct stream streams[MAX_GROUP_STREAMS];
        struct timer* timers[MAX_GROUP_STREAMS];
        struct joining {
            // Where NCCL puts the handle.
            handle* made;
            // As src/record/nccl.rs reads them. The size is 0 until a split has been made.
            uint64_t id, rank, size;
        } joining[MAX_GROUP_COMMUNICATORS];
    } lists;
} group;

// ---- Communicators ----

static struct communicator* communicator_of(handle given) {
    struct communicator* found = NULL;
    pthread_mutex_lock(&table_lock);
    for (size_t i = 0; given && !found && i < MAX_COMMUNICATORS; i++) {
        if (communicators[i].handle == given) found = &communicators[i];
    }
    pthread_mutex_unlock(&table_lock);
    return found;
}

static void add_communicator(handle made, const struct joining* joining) {
    uint64_t* exchanges = calloc(joining->size, 2 * sizeof *exchanges);
    pthread_mutex_lock(&table_lock);
    for (size_t i = 0; exchanges && i < MAX_COMMUNICATORS; i++) {
        if (communicators[i].handle && communicators[i].handle != made) continue;
        free(communicators[i].exchanges);
        communicators[i] = (struct communicator){made, joining->id, joining->rank, joining->size, 0, 0,
                                                 exchanges, 0};
        exchanges = NULL;
    }
    pthread_mutex_unlock(&table_lock);
    free(exchanges);
}

static uint64_t hash_of(const struct unique_id* id) { return hash_bytes(0, id, sizeof *id); }

static void add_init(struct gpu_call* call, const struct joining* joining) {
    const uint64_t words[] = {joining->id, joining->rank, joining->size};
    call_add(&call->call, ENTRY_NCCL_INIT, words, sizeof words);
    record_on_channel(CHANNEL_NCCL_JOINS, joining->id, joining->rank, 0);
}

static void add_joining(struct joining joining) {
    if (group.joining_count < MAX_GROUP_COMMUNICATORS) group.lists.joining[group.joining_count++] = joining;
}

static void joins(handle* made, uint64_t id, int rank, int size) {
    if (made && rank >= 0 && rank < size) add_joining((struct joining){made, id, rank, size});
}

static void splits(handle given, int color, handle* made) {
    struct communicator* parent = communicator_of(given);
    if (!parent || !made) return;
    add_joining((struct joining){made, hash_word(hash_word(parent->id, ++parent->splits), color), 0, 0});
}

static void all_joined(struct gpu_call* call, handle* made, int count) {
    uint64_t id = hash_word(hash_word(getpid(), call->call.start), (uintptr_t)made);
    for (int rank = 0; rank < count; rank++) {
        struct joining joining = {NULL, id, rank, count};
        add_init(call, &joining);
        add_communicator(made[rank], &joining);
    }
}

// Asks a new communicator for a number, such as its size. Returns 0 if it is not ready to tell.
static int ask(const char* function, handle communicator) {
    int (*real)(handle, int*) = next_symbol(function);
    int number;
    return real && real(communicator, &number) == SUCCESS ? number : 0;
}

static void joined(struct gpu_call* call, struct joining* joining, int status) {
    if (!*joining->made) return;
    if (joining->size == 0 && status == SUCCESS) {
        joining->rank = ask("ncclCommUserRank", *joining->made);
        joining->size = ask("ncclCommCount", *joining->made);
        add_init(call, joining);
    }
    if (joining->size > 0) add_communicator(*joining->made, joining);
}

static void awaits_all(struct gpu_call* call, handle given) {
    struct communicator* communicator = communicator_of(given);
    if (communicator) nccl_await_communicator(&call->call, communicator->id);
}

static void destroyed(struct gpu_call* call, handle given) {
    struct communicator* communicator = communicator_of(given);
    if (!communicator) return;
    nccl_forget_communicator(&call->call, communicator->id);
    pthread_mutex_lock(&table_lock);
    free(communicator->exchanges);
    *communicator = (struct communicator){0};
    pthread_mutex_unlock(&table_lock);
}

// ---- Operations ----

// How much of a buffer a rank uses: `count` elements, or that many for each rank.
enum { ONE_PART = 1, ALL_PARTS = 2, AT_ROOT = 4, NOT_AT_ROOT = 8 };

struct operation {
    handle communicator, stream;
    size_t count;
    int type;
    enum nccl_kind kind;
    // The root, or the peer.
    int other;
    handle from;
    unsigned reads;
    handle to;
    unsigned writes;
};

static uint64_t part_bytes(const struct operation* operation) {
    // They are in the order of ncclDataType_t.
    static const uint8_t sizes[] = {1, 1, 4, 4, 8, 8, 2, 4, 8, 2, 1, 1};
    return (unsigned)operation->type < sizeof sizes ? operation->count * sizes[operation->type] : 0;
}

static struct range used_range(handle buffer, unsigned use, const struct operation* operation,
                               const struct communicator* communicator) {
    bool is_root = (uint32_t)operation->other == communicator->rank;
    if (!buffer || use & (is_root ? NOT_AT_ROOT : AT_ROOT)) return NO_RANGE;
    return range_of(buffer, part_bytes(operation) * (use & ALL_PARTS ? communicator->size : 1));
}

static void add_stream(const struct stream* stream) {
    size_t place = 0;
    while (place < group.stream_count && group.lists.streams[place].id != stream->id) place++;
    if (place < group.stream_count || place == MAX_GROUP_STREAMS) return;
    group.lists.streams[group.stream_count++] = *stream;
}

#define OPERATION(...) queue(call, &(struct operation){communicator, stream, count, type, __VA_ARGS__})

static void queue(struct gpu_call* call, const struct operation* given) {
    struct communicator* communicator = communicator_of(given->communicator);
    struct stream stream;
    if (!communicator || !call->runtime) {
        record_unfollowed(&call->call, "a communicator of NCCL that was made in another way");
        return;
    }
    bool is_collective = given->kind == NCCL_COLLECTIVE;
    // NCCL refuses such a rank, and does nothing for an empty collective.
    if ((uint32_t)given->other >= communicator->size || (is_collective && given->count == 0)) return;
    if (!find_stream(call, given->stream, &stream)) return;

    size_t exchange = 2 * given->other + (given->kind == NCCL_RECEIVE);
    uint64_t* sequence = is_collective ? &communicator->collectives : &communicator->exchanges[exchange];
    if (group.number == 0) group.number = call->call.number + 1;
    struct nccl_operation operation = {
        .communicator = communicator->id, .rank = communicator->rank, .size = communicator->size,
        .kind = given->kind, .peer = given->other, .group = group.number, .sequence = (*sequence)++,
        .count = given->count, .stream = stream.id};
    // NCCL connects the ranks at their first operation of a kind, and the host waits for the others then.
    uint64_t function = 1ull << call->call.function->id % 64;
    bool is_first = is_collective ? !(communicator->used_functions & function) : operation.sequence == 0;
    communicator->used_functions |= function;
    nccl_queue(&call->call, &operation, &stream, is_first);
    add_stream(&stream);
    enum channel_kind channel = given->kind == NCCL_SEND ? CHANNEL_NCCL_SENDS : CHANNEL_NCCL_RECEIVES;
    if (is_collective) channel = CHANNEL_NCCL_COLLECTIVES;
    record_on_channel(channel, communicator->id, communicator->rank, is_collective ? 0 : given->other);

    call_add(&call->call, ENTRY_NCCL_OPERATION, &operation, sizeof operation);
    call->work.bytes = part_bytes(given);
    device_transfer(&call->call, stream.id, used_range(given->from, given->reads, given, communicator),
                    used_range(given->to, given->writes, given, communicator), call->work.bytes);
}

// ---- Groups ----

static void before_real_call(struct gpu_call* call) {
    if (group.depth > 0) return;
    for (size_t i = 0; i < group.joining_count; i++) {
        if (group.lists.joining[i].size > 0) add_init(call, &group.lists.joining[i]);
    }
    if (group.number != 0) nccl_await_group(&call->call, group.number);
    for (size_t i = 0; i < group.stream_count; i++) {
        group.lists.timers[i] = timer_start(call, &group.lists.streams[i]);
    }
}

static const char* error_name(int status) {
    static const char* const names[] = {"ncclSuccess",         "ncclUnhandledCudaError", "ncclSystemError",
                                        "ncclInternalError",   "ncclInvalidArgument",    "ncclInvalidUsage",
                                        "ncclRemoteError"};
    return (size_t)status < sizeof names / sizeof *names ? names[status] : "an unknown error";
}

int nccl_end(struct gpu_call* call, int status) {
    bool has_failed = status != SUCCESS && status != IN_PROGRESS;
    if (has_failed) device_error(&call->call, status, error_name(status));
    if (group.depth == 0) {
        for (size_t i = 0; !has_failed && i < group.joining_count; i++) {
            joined(call, &group.lists.joining[i], status);
        }
        // A communicator that does not block launches its operations later, from a thread of its own.
        for (size_t i = 0; i < group.stream_count; i++) {
            timer_stop(call, group.lists.timers[i], status == SUCCESS ? WORK_QUEUED : WORK_REFUSED);
        }
        group.number = group.stream_count = group.joining_count = 0;
    }
    call_end(&call->call, has_failed ? 0 : call->work.bytes);
    return status;
}

// A row holds the call's name, and then what WRAPPER takes.
#define CALL(name, parameters, arguments, before, after) \
    EXPORTED int name parameters;                        \
    WRAPPER(name, parameters, arguments, before; before_real_call(call), after, {#name, LAYER_NCCL, 0}, #name)
// One that came after NCCL 2.13, and one that only RCCL has.
#define NEW_CALL CALL
#define RCCL_CALL CALL

#include "nccl_calls.h"

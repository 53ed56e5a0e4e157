// Keeps each of NCCL's operations pending until the host knows that it has run, and marks those that a
// call waits for. So a rank that hangs in cudaStreamSynchronize shows which operation holds it up.
#include <pthread.h>

#include "vendor.h"

// When these are full the oldest are kept, since a hang starts with one of those.
enum { MAX_OPERATIONS = 4096, MAX_MARKS = 256 };

// In the order of the calls that queued them.
static struct queued {
    uint64_t call, communicator, group;
    struct stream stream;
    uint32_t slot;
    bool may_block;
} operations[MAX_OPERATIONS];
static atomic_size_t operation_count;

// Says that `follower`, an event or a stream, comes after what was queued on `stream` up to `call`.
static struct mark {
    uint64_t follower, stream, call;
} marks[MAX_MARKS];
static size_t mark_count;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void nccl_queue(struct call* call, const struct nccl_operation* operation, const struct stream* stream,
                bool may_block) {
    pthread_mutex_lock(&lock);
    if (operation_count < MAX_OPERATIONS) {
        uint32_t slot = pending_add(call, ENTRY_NCCL_OPERATION, operation, sizeof *operation);
        operations[operation_count++] =
            (struct queued){call->number, operation->communicator, operation->group, *stream, slot,
                            may_block};
    }
    pthread_mutex_unlock(&lock);
}

static struct mark* find_mark(uint64_t follower, uint64_t stream) {
    for (struct mark* mark = marks; mark < marks + mark_count; mark++) {
        if (mark->follower == follower && mark->stream == stream) return mark;
    }
    return NULL;
}

static void add_mark(struct mark mark) {
    struct mark* known = find_mark(mark.follower, mark.stream);
    if (known && known->call < mark.call) *known = mark;
    if (!known && mark_count < MAX_MARKS) marks[mark_count++] = mark;
}

// Makes `follower` come after all that `leader` comes after.
static void copy_marks(uint64_t follower, uint64_t leader) {
    for (size_t i = 0, count = mark_count; i < count; i++) {
        if (marks[i].follower == leader) add_mark((struct mark){follower, marks[i].stream, marks[i].call});
    }
}

// Removes the marks of `follower`, and those that are older than every operation.
static void remove_marks(uint64_t follower) {
    uint64_t oldest = operation_count > 0 ? operations[0].call : UINT64_MAX;
    size_t kept = 0;
    for (size_t i = 0; i < mark_count; i++) {
        if (marks[i].follower != follower && marks[i].call >= oldest) marks[kept++] = marks[i];
    }
    mark_count = kept;
}

// Whether the end of `stream` comes after the operation even with no event between them.
static bool is_in_order(const struct queued* operation, const struct stream* stream) {
    const struct stream* own = &operation->stream;
    return own->id == stream->id ||
           (stream->kind == STREAM_DEFAULT && own->kind == STREAM_BLOCKING && own->device == stream->device);
}

void nccl_event_recorded(uint64_t event, const struct stream* stream) {
    if (operation_count == 0) return;
    pthread_mutex_lock(&lock);
    remove_marks(event);
    copy_marks(event, stream->id);
    for (size_t i = operation_count; i-- > 0;) {
        const struct queued* operation = &operations[i];
        if (!is_in_order(operation, stream)) continue;
        add_mark((struct mark){event, operation->stream.id, operation->call});
        // Only the default stream comes after more streams than itself.
        if (stream->kind != STREAM_DEFAULT) break;
    }
    pthread_mutex_unlock(&lock);
}

void nccl_stream_waits(uint64_t stream, uint64_t event) {
    if (operation_count == 0) return;
    pthread_mutex_lock(&lock);
    copy_marks(stream, event);
    pthread_mutex_unlock(&lock);
}

// A test of an operation, with what it is tested against.
typedef bool test_function(const struct queued* operation, const void* against);

static bool is_waited_for(const struct queued* operation, const void* against) {
    const struct wait* wait = against;
    if (wait->scope == SCOPE_DEVICE) return operation->stream.device == wait->id;
    if (wait->scope == SCOPE_STREAM && is_in_order(operation, &wait->stream)) return true;
    const struct mark* mark = find_mark(wait->id, operation->stream.id);
    return mark && operation->call <= mark->call;
}

static bool blocks_group(const struct queued* operation, const void* group) {
    return operation->may_block && operation->group == *(const uint64_t*)group;
}

static bool is_of_communicator(const struct queued* operation, const void* communicator) {
    return operation->communicator == *(const uint64_t*)communicator;
}

static void await_each(struct call* call, test_function* test, const void* against) {
    if (operation_count == 0) return;
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < operation_count; i++) {
        if (test(&operations[i], against)) pending_await(call, operations[i].slot);
    }
    pthread_mutex_unlock(&lock);
}

// What another thread has queued since `call` started is kept.
static void remove_each(const struct call* call, test_function* test, const void* against) {
    if (operation_count == 0) return;
    pthread_mutex_lock(&lock);
    size_t kept = 0;
    for (size_t i = 0; i < operation_count; i++) {
        if (operations[i].call < call->number && test(&operations[i], against)) {
            pending_remove(operations[i].slot);
        } else {
            operations[kept++] = operations[i];
        }
    }
    operation_count = kept;
    remove_marks(0);
    pthread_mutex_unlock(&lock);
}

void nccl_await(struct call* call, const struct wait* wait) { await_each(call, is_waited_for, wait); }

void nccl_done(const struct call* call, const struct wait* wait) { remove_each(call, is_waited_for, wait); }

void nccl_await_group(struct call* call, uint64_t group) { await_each(call, blocks_group, &group); }

void nccl_await_communicator(struct call* call, uint64_t communicator) {
    await_each(call, is_of_communicator, &communicator);
}

void nccl_forget_communicator(const struct call* call, uint64_t communicator) {
    remove_each(call, is_of_communicator, &communicator);
}

// The streams and the events of CUDA and HIP.
#include <pthread.h>

#include "vendor.h"

// The values of cudaStreamLegacy and cudaStreamPerThread, which HIP shares.
#define LEGACY_STREAM ((handle)1)
#define PER_THREAD_STREAM ((handle)2)

enum { MAX_STREAMS = 1024 };

// The live streams that the record knows.
static struct stream streams[MAX_STREAMS];
static size_t stream_count;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static atomic_bool is_always_per_thread, has_captured;

void use_per_thread_streams(void) { is_always_per_thread = true; }

uint32_t current_device(struct gpu_call* call) {
    int device;
    return call->runtime->current_device(&device) == SUCCESS ? device : 0;
}

// No handle has the highest bit set. Thread 0 stands for the legacy stream, which all threads share.
static uint64_t default_stream_id(uint32_t device, uint32_t thread) {
    return 1ull << 63 | (uint64_t)thread << 16 | device;
}

static uint32_t thread_number(void) {
    static atomic_uint threads;
    static _Thread_local uint32_t number;
    if (number == 0) number = ++threads;
    return number;
}

static size_t place_of(uint64_t id) {
    size_t place = 0;
    while (place < stream_count && streams[place].id != id) place++;
    return place;
}

// Replaces `stream` by what is known of it.
static bool recall(struct stream* stream) {
    pthread_mutex_lock(&lock);
    size_t place = place_of(stream->id);
    bool is_known = place < stream_count;
    if (is_known) *stream = streams[place];
    pthread_mutex_unlock(&lock);
    return is_known;
}

// Records a stream of the current device.
static void remember(struct gpu_call* call, const struct stream* stream) {
    pthread_mutex_lock(&lock);
    size_t place = place_of(stream->id);
    if (place < MAX_STREAMS) streams[place] = *stream;
    if (place < MAX_STREAMS && place == stream_count) stream_count++;
    pthread_mutex_unlock(&lock);
    if (place == MAX_STREAMS) record_unfollowed(&call->call, "more streams than the table holds");
    device_create_stream(&call->call, stream->id, stream->device, stream->kind);
    timers_prepare(call, stream->device);
}

void stream_created(struct gpu_call* call, handle stream, unsigned flags) {
    enum { NON_BLOCKING_FLAG = 1 };
    enum stream_kind kind = flags & NON_BLOCKING_FLAG ? STREAM_NON_BLOCKING : STREAM_BLOCKING;
    remember(call, &(struct stream){stream, (uintptr_t)stream, current_device(call), kind});
}

void stream_destroyed(handle stream) {
    pthread_mutex_lock(&lock);
    size_t place = place_of((uintptr_t)stream);
    if (place < stream_count) streams[place] = streams[--stream_count];
    pthread_mutex_unlock(&lock);
}

void capture_begins(struct gpu_call* call) {
    has_captured = true;
    record_unfollowed(&call->call, "graphs");
}

static bool is_capturing(struct gpu_call* call, handle stream) {
    int status = 0;
    bool can_be = has_captured && stream != NULL_STREAM && call->runtime->capture_status;
    if (can_be) call->runtime->capture_status(stream, &status);
    return status != 0;
}

bool find_stream(struct gpu_call* call, handle given, struct stream* stream) {
    if (given == NULL_STREAM && (call->is_per_thread || is_always_per_thread)) given = PER_THREAD_STREAM;
    // A stream that a library made is taken to be blocking, since more order gives fewer findings.
    *stream = (struct stream){given, (uintptr_t)given, 0, STREAM_BLOCKING};
    if (given == PER_THREAD_STREAM) {
        stream->id = default_stream_id(current_device(call), thread_number());
    } else if (given == NULL_STREAM || given == LEGACY_STREAM) {
        // HIP before 6.1 has no other handle for it, and the simulator may have no other meaning for null.
        stream->handle = is_always_per_thread ? LEGACY_STREAM : NULL_STREAM;
        stream->id = default_stream_id(current_device(call), 0);
        stream->kind = STREAM_DEFAULT;
    }
    if (!recall(stream)) {
        stream->device = current_device(call);
        remember(call, stream);
    }
    return !is_capturing(call, stream->handle);
}

void event_recorded(struct gpu_call* call, handle event, handle given) {
    struct stream stream;
    if (!find_stream(call, given, &stream)) return;
    device_record_event(&call->call, (uintptr_t)event, stream.id);
    nccl_event_recorded((uintptr_t)event, &stream);
}

void stream_waits(struct gpu_call* call, handle given, handle event) {
    struct stream stream;
    if (!find_stream(call, given, &stream)) return;
    device_wait_for_event(&call->call, stream.id, (uintptr_t)event);
    nccl_stream_waits(stream.id, (uintptr_t)event);
}

void wait_for_device(struct gpu_call* call, uint32_t device) {
    gpu_wait(call, (struct wait){.scope = SCOPE_DEVICE, .id = device});
}

void wait_for_stream(struct gpu_call* call, handle given) {
    struct stream stream;
    if (find_stream(call, given, &stream)) gpu_wait(call, (struct wait){SCOPE_STREAM, stream.id, stream});
}

void wait_for_event(struct gpu_call* call, handle event) {
    gpu_wait(call, (struct wait){.scope = SCOPE_EVENT, .id = (uintptr_t)event});
}

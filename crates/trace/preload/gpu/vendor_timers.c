// Times the work of CUDA and HIP on the device, with an event before each piece and one after it.
//
// The events are read only when the program has waited, or when more are needed. Nothing here waits, and
// nothing queries a stream or an event, as on the simulator that would run the work.
#include <pthread.h>
#include <stdlib.h>

#include "vendor.h"

// A runtime lets the host get about 1,000 launches ahead of a stream.
enum { MAX_DEVICES = 64, MAX_TIMERS = 4096, TIMERS_AT_ONCE = 16, MAX_BUSY_STREAMS = 8 };

// A float holds the time from the anchor to well under a microsecond for this long.
static const float ANCHOR_MILLISECONDS = 1000;

struct timer {
    handle start, end;
    struct origin origin;
    struct stream stream;
    // On the host's clock. `done_at` is 0 unless the call itself waited for the work.
    uint64_t queued_at, done_at;
    struct timer* next;
};

// An event belongs to one device.
static struct pool {
    size_t size;
    struct timer *unused, *oldest, *newest;
    // An event that has been reached, and when that was on the host's clock.
    handle anchor;
    uint64_t anchor_time;
} pools[MAX_DEVICES];

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void release(struct pool* pool, struct timer* timer) {
    timer->next = pool->unused;
    pool->unused = timer;
}

static void grow(struct runtime* runtime, struct pool* pool) {
    if (!pool->anchor && runtime->create_event(&pool->anchor, 0) != SUCCESS) return;
    for (int made = 0; made < TIMERS_AT_ONCE && pool->size < MAX_TIMERS; made++) {
        struct timer* timer = calloc(1, sizeof *timer);
        if (!timer || runtime->create_event(&timer->start, 0) || runtime->create_event(&timer->end, 0)) {
            free(timer);
            return;
        }
        pool->size++;
        release(pool, timer);
    }
}

static int64_t nanoseconds(float milliseconds) { return milliseconds * 1e6; }

// Records the timer's span, if its work has run. Returns the runtime's status.
static int read_timer(struct runtime* runtime, struct pool* pool, struct timer* timer) {
    float duration = 0, since_anchor = 0;
    bool is_first = pool->anchor_time == 0;
    int status = runtime->elapsed_time(&duration, timer->start, timer->done_at ? timer->start : timer->end);
    if (status == SUCCESS && !is_first) {
        status = runtime->elapsed_time(&since_anchor, pool->anchor, timer->start);
    }
    if (status != SUCCESS) return status;

    // The device's clock cannot be read without waiting for it. But work starts after it is queued, and
    // ends before the host knows, so each timer that breaks these bounds corrects the anchor.
    uint64_t start = pool->anchor_time + nanoseconds(since_anchor);
    uint64_t latest = timer->done_at ? timer->done_at : record_now() - nanoseconds(duration);
    if (start > latest) start = latest;
    if (start < timer->queued_at) start = timer->queued_at;
    pool->anchor_time = start - nanoseconds(since_anchor);
    device_span(timer->origin, start, timer->done_at ? timer->done_at : start + nanoseconds(duration));

    if (is_first || since_anchor > ANCHOR_MILLISECONDS) {
        handle spare = pool->anchor;
        pool->anchor = timer->start;
        pool->anchor_time = start;
        timer->start = spare;
    }
    return SUCCESS;
}

static void collect(struct runtime* runtime, struct pool* pool) {
    // A stream's work runs in order, so only its first unfinished piece is asked about.
    uint64_t busy_streams[MAX_BUSY_STREAMS];
    size_t busy_count = 0;
    struct timer* timer = pool->oldest;
    struct timer** link = &pool->oldest;
    pool->newest = NULL;
    for (struct timer* next; timer; timer = next) {
        next = timer->next;
        bool is_busy = false;
        for (size_t i = 0; i < busy_count; i++) is_busy |= busy_streams[i] == timer->stream.id;
        if (!is_busy && read_timer(runtime, pool, timer) != NOT_READY) {
            release(pool, timer);
            continue;
        }
        if (!is_busy && busy_count < MAX_BUSY_STREAMS) busy_streams[busy_count++] = timer->stream.id;
        *link = pool->newest = timer;
        link = &timer->next;
    }
    *link = NULL;
}

void timers_prepare(struct gpu_call* call, uint32_t device) {
    if (!device_is_timed() || device >= MAX_DEVICES) return;
    pthread_mutex_lock(&lock);
    if (pools[device].size == 0) grow(call->runtime, &pools[device]);
    pthread_mutex_unlock(&lock);
}

struct timer* timer_start(struct gpu_call* call, const struct stream* stream) {
    if (!device_is_timed() || stream->device >= MAX_DEVICES) return NULL;
    struct pool* pool = &pools[stream->device];
    pthread_mutex_lock(&lock);
    if (!pool->unused) collect(call->runtime, pool);
    if (!pool->unused && current_device(call) == stream->device) grow(call->runtime, pool);
    struct timer* timer = pool->unused;
    if (timer) pool->unused = timer->next;
    pthread_mutex_unlock(&lock);
    if (timer) {
        *timer = (struct timer){timer->start, timer->end, origin_of(&call->call), *stream, record_now(), 0,
                                NULL};
        if (call->runtime->record_event(timer->start, stream->handle) == SUCCESS) return timer;
        timer_stop(call, timer, WORK_REFUSED);
    }
    record_unfollowed(&call->call, "the time that some work took on the device");
    return NULL;
}

void timer_stop(struct gpu_call* call, struct timer* timer, enum outcome outcome) {
    if (!timer) return;
    struct pool* pool = &pools[timer->stream.device];
    if (outcome == WORK_DONE) timer->done_at = record_now();
    if (outcome == WORK_QUEUED && call->runtime->record_event(timer->end, timer->stream.handle) != SUCCESS) {
        outcome = WORK_REFUSED;
    }
    pthread_mutex_lock(&lock);
    if (outcome == WORK_REFUSED) {
        release(pool, timer);
    } else {
        *(pool->newest ? &pool->newest->next : &pool->oldest) = timer;
        pool->newest = timer;
    }
    pthread_mutex_unlock(&lock);
}

void timers_collect(struct gpu_call* call) {
    if (!device_is_timed()) return;
    pthread_mutex_lock(&lock);
    for (struct pool* pool = pools; pool < pools + MAX_DEVICES; pool++) collect(call->runtime, pool);
    pthread_mutex_unlock(&lock);
    // Before version 7, hipGetLastError gives the status of the last call, which must not be "not ready".
    current_device(call);
}

void timers_discard(struct gpu_call* call) {
    if (!device_is_timed()) return;
    struct runtime* runtime = call->runtime;
    pthread_mutex_lock(&lock);
    for (struct pool* pool = pools; pool < pools + MAX_DEVICES; pool++) {
        collect(runtime, pool);
        if (pool->newest) pool->newest->next = pool->unused;
        for (struct timer *timer = pool->oldest ? pool->oldest : pool->unused, *next; timer; timer = next) {
            next = timer->next;
            runtime->destroy_event(timer->start);
            runtime->destroy_event(timer->end);
            free(timer);
        }
        if (pool->anchor) runtime->destroy_event(pool->anchor);
        *pool = (struct pool){0};
    }
    pthread_mutex_unlock(&lock);
}

// OpenCL's command queues. For `profile` they must time their commands, and the program must not see that.
#include <pthread.h>
#include <string.h>

#include "opencl.h"

// The commands of further queues, or of one with a longer list of properties, are not timed.
enum { MAX_PROFILED_QUEUES = 256, MAX_PROPERTIES = 16 };

// A queue whose profiling this library turned on, with the list of properties that the program gave.
static struct profiled_queue {
    cl_command_queue queue;
    size_t length;
    cl_bitfield properties[MAX_PROPERTIES];
} profiled[MAX_PROFILED_QUEUES];
static atomic_size_t profiled_count;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static size_t place_of(cl_command_queue queue) {
    size_t place = 0;
    while (place < profiled_count && profiled[place].queue != queue) place++;
    return place;
}

static bool find_profiled(cl_command_queue queue, struct profiled_queue* found) {
    if (profiled_count == 0) return false;
    pthread_mutex_lock(&lock);
    size_t place = place_of(queue);
    bool is_found = place < profiled_count;
    if (is_found) *found = profiled[place];
    pthread_mutex_unlock(&lock);
    return is_found;
}

bool opencl_hides_profiling(cl_command_queue queue) {
    struct profiled_queue found;
    return find_profiled(queue, &found);
}

bool opencl_is_out_of_order(cl_command_queue queue) {
    cl_bitfield flags = 0;
    REAL(clGetCommandQueueInfo)(queue, CL_QUEUE_PROPERTIES, sizeof flags, &flags, NULL);
    return flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
}

// Call it with the lock held, so that the room that it finds is still there when the queue is made.
static bool should_add_profiling(cl_bitfield flags) {
    return device_is_timed() && !(flags & (CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_ON_DEVICE)) &&
           profiled_count < MAX_PROFILED_QUEUES;
}

static void note_queue(struct call* call, const struct profiled_queue* made, bool adds_profiling) {
    if (!made->queue) return;
    // A released queue's handle may be given out again.
    size_t place = place_of(made->queue);
    if (place < profiled_count) profiled[place] = profiled[--profiled_count];
    if (adds_profiling) profiled[profiled_count++] = *made;
    enum stream_kind kind = opencl_is_out_of_order(made->queue) ? STREAM_OUT_OF_ORDER : STREAM_NON_BLOCKING;
    // No call of OpenCL waits for a whole device, so its number does not matter.
    device_create_stream(call, (uintptr_t)made->queue, 0, kind);
}

EXPORTED cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device, cl_bitfield flags,
                                               cl_int* code) {
    struct call call;
    BEGIN_OR_PASS_ON(&call, clCreateCommandQueue, (context, device, flags, code));
    pthread_mutex_lock(&lock);
    bool adds_profiling = should_add_profiling(flags);
    if (adds_profiling) flags |= CL_QUEUE_PROFILING_ENABLE;
    struct profiled_queue made = {.queue = REAL(clCreateCommandQueue)(context, device, flags, code)};
    note_queue(&call, &made, adds_profiling);
    pthread_mutex_unlock(&lock);
    call_end(&call, 0);
    return made.queue;
}

EXPORTED cl_command_queue clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                             const cl_bitfield* properties, cl_int* code) {
    struct call call;
    BEGIN_OR_PASS_ON(&call, clCreateCommandQueueWithProperties, (context, device, properties, code));
    // The list has pairs of a name and a value, and ends in 0.
    size_t end = 0;
    while (properties && properties[end]) end += 2;
    struct profiled_queue made = {.length = properties ? end + 1 : 0};
    cl_bitfield changed[MAX_PROPERTIES + 2] = {0};
    bool adds_profiling = false;
    pthread_mutex_lock(&lock);
    if (end < MAX_PROPERTIES) {
        for (size_t i = 0; i < end; i++) changed[i] = made.properties[i] = properties[i];
        size_t flags = 0;
        while (flags < end && changed[flags] != CL_QUEUE_PROPERTIES) flags += 2;
        adds_profiling = should_add_profiling(changed[flags + 1]);
        changed[flags] = CL_QUEUE_PROPERTIES;
        changed[flags + 1] |= CL_QUEUE_PROFILING_ENABLE;
    }
    if (adds_profiling) properties = changed;
    made.queue = REAL(clCreateCommandQueueWithProperties)(context, device, properties, code);
    note_queue(&call, &made, adds_profiling);
    pthread_mutex_unlock(&lock);
    call_end(&call, 0);
    return made.queue;
}

cl_int clGetCommandQueueInfo(cl_command_queue queue, INFO_PARAMETERS) {
    struct profiled_queue original;
    bool is_hidden = find_profiled(queue, &original);
    // The driver is asked first, as one that is older than OpenCL 3 refuses this question.
    if (is_hidden && what == CL_QUEUE_PROPERTIES_ARRAY &&
        REAL(clGetCommandQueueInfo)(queue, what, 0, NULL, NULL) == CL_SUCCESS) {
        size_t bytes = original.length * sizeof *original.properties;
        if (value && size < bytes) return CL_INVALID_VALUE;
        if (value) memcpy(value, original.properties, bytes);
        if (size_needed) *size_needed = bytes;
        return CL_SUCCESS;
    }
    cl_int code = REAL(clGetCommandQueueInfo)(queue, what, size, value, size_needed);
    if (is_hidden && what == CL_QUEUE_PROPERTIES && code == CL_SUCCESS && value) {
        *(cl_bitfield*)value &= ~(cl_bitfield)CL_QUEUE_PROFILING_ENABLE;
    }
    return code;
}

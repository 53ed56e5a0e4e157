// For `profile`: reads from each OpenCL command's event when the device ran it.
#include <pthread.h>

#include "opencl.h"

enum { MAX_TIMED = 8192 };

// The commands that have not run yet, in a ring with the oldest first.
static struct timed {
    cl_event event;
    struct origin origin;
    uint64_t queued_at;
} ring[MAX_TIMED];
static atomic_size_t oldest, next;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void opencl_time(struct call* call, cl_event event, uint64_t queued_at) {
    pthread_mutex_lock(&lock);
    if (next - oldest == MAX_TIMED) {
        record_unfollowed(call, "the device's times while thousands of commands are queued");
    } else if (REAL(clRetainEvent)(event) == CL_SUCCESS) {
        ring[next++ % MAX_TIMED] = (struct timed){event, origin_of(call), queued_at};
    }
    pthread_mutex_unlock(&lock);
}

static bool read_time(cl_event event, cl_uint what, uint64_t* time) {
    return REAL(clGetEventProfilingInfo)(event, what, sizeof *time, time, NULL) == CL_SUCCESS;
}

static void record_span(const struct timed* command) {
    uint64_t queued, start, end;
    if (read_time(command->event, CL_PROFILING_COMMAND_QUEUED, &queued) &&
        read_time(command->event, CL_PROFILING_COMMAND_START, &start) &&
        read_time(command->event, CL_PROFILING_COMMAND_END, &end)) {
        // The device has a clock of its own. The moment of queuing is known on both.
        uint64_t start_here = command->queued_at + (start > queued ? start - queued : 0);
        device_span(command->origin, start_here, start_here + (end - start));
    }
}

void opencl_collect_times(void) {
    if (oldest == next) return;
    pthread_mutex_lock(&lock);
    for (; oldest != next; oldest++) {
        const struct timed* command = &ring[oldest % MAX_TIMED];
        cl_int status = CL_COMPLETE;
        REAL(clGetEventInfo)(command->event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
        if (status > CL_COMPLETE) break;
        record_span(command);
        REAL(clReleaseEvent)(command->event);
    }
    pthread_mutex_unlock(&lock);
}

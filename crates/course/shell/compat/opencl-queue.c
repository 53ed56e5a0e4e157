// Holds every kernel back until the host waits for its queue. A busy GPU may be that late, so a
// program that forgets to wait is wrong on every run here, however long it sleeps.
#include <pthread.h>

#include "opencl-gpus.h"

Handle clCreateUserEvent(Handle context, int* code);
int clSetUserEventStatus(Handle event, int status);
int clGetCommandQueueInfo(Handle queue, unsigned query, size_t room, void* out, size_t* size_out);

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct Gate {
    Handle queue, event;
    struct Gate* next;
}* gates;

void release_kernels(Handle queue) {
    pthread_mutex_lock(&lock);
    for (struct Gate* gate = gates; gate; gate = gate->next) {
        if (gate->queue != queue) continue;
        clSetUserEventStatus(gate->event, CL_COMPLETE);
        gate->queue = NULL;
    }
    pthread_mutex_unlock(&lock);
}

int clEnqueueNDRangeKernel(Handle queue, Handle kernel, unsigned dimensions, const size_t* offset,
                           const size_t* threads, const size_t* group, unsigned wait_count,
                           const Handle* waits, Handle* event) {
    Handle context, all_waits[wait_count + 1];
    clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof context, &context, NULL);
    struct Gate* gate = malloc(sizeof *gate);
    if (!gate) abort();
    pthread_mutex_lock(&lock);
    *gate = (struct Gate){queue, clCreateUserEvent(context, NULL), gates};
    gates = gate;
    pthread_mutex_unlock(&lock);

    for (unsigned i = 0; i < wait_count; i++) all_waits[i] = waits[i];
    all_waits[wait_count] = gate->event;
    return REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, threads, group, wait_count + 1,
                                        all_waits, event);
}

int clFinish(Handle queue) {
    release_kernels(queue);
    return REAL(clFinish)(queue);
}

int clEnqueueReadBuffer(Handle queue, Handle buffer, unsigned blocking, size_t offset, size_t size,
                        void* to, unsigned wait_count, const Handle* waits, Handle* event) {
    release_kernels(queue);
    return REAL(clEnqueueReadBuffer)(queue, buffer, blocking, offset, size, to, wait_count, waits, event);
}

int clEnqueueWriteBuffer(Handle queue, Handle buffer, unsigned blocking, size_t offset, size_t size,
                         const void* from, unsigned wait_count, const Handle* waits, Handle* event) {
    release_kernels(queue);
    return REAL(clEnqueueWriteBuffer)(queue, buffer, blocking, offset, size, from, wait_count, waits, event);
}

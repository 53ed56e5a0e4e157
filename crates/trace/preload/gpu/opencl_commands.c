// OpenCL's commands. All are wrapped, even those whose memory has no address, because a wait for any
// command's event is also a wait for the commands before it.
#include "opencl.h"

// The parameters with which nearly every clEnqueue... ends.
#define EVENT_PARAMETERS cl_uint wait_count, const cl_event *waits, cl_event *event
#define EVENTS wait_count, waits, event

struct command {
    struct call call;
    cl_command_queue queue;
    cl_uint wait_count;
    const cl_event* waits;
    // Whether the call returns only when the command has run.
    bool blocks;

    // A command is a barrier, a kernel or else a transfer.
    bool is_barrier;
    cl_kernel kernel;
    cl_uint dimensions;
    const size_t* grid;
    struct range reads, writes;
    uint64_t bytes;

    // Where the driver puts the command's event, which is `own_event` if only this library wants it.
    cl_event *event, own_event;
    uint64_t queued_at;
};

static void add_work(struct command* command) {
    struct call* call = &command->call;
    uint64_t queue = (uintptr_t)command->queue;
    for (cl_uint i = 0; command->waits && i < command->wait_count; i++) {
        device_wait_for_event(call, queue, (uintptr_t)command->waits[i]);
    }
    if (command->is_barrier) {
        device_barrier(call, queue);
    } else if (command->kernel) {
        uint64_t threads = 1;
        for (cl_uint i = 0; command->grid && i < command->dimensions; i++) threads *= command->grid[i];
        opencl_launch(call, command->queue, command->kernel, threads);
    } else {
        device_transfer(call, queue, command->reads, command->writes, command->bytes);
    }
}

// A blocking command is recorded first, so that a hang shows it. Returns the event to ask the driver for.
static cl_event* before_command(struct command* command, cl_event* event) {
    if (command->blocks) {
        uint64_t queue = (uintptr_t)command->queue;
        add_work(command);
        if (opencl_is_out_of_order(command->queue)) {
            // The host waits for this command alone. The queue's handle serves as its event.
            device_record_event(&command->call, queue, queue);
            device_synchronize(&command->call, SCOPE_EVENT, queue);
        } else {
            device_synchronize(&command->call, SCOPE_STREAM, queue);
        }
    }
    bool is_timed = device_is_timed() && !command->is_barrier;
    command->queued_at = is_timed ? record_now() : 0;
    command->event = !event && is_timed ? &command->own_event : event;
    return command->event;
}

static cl_int after_command(struct command* command, cl_int code) {
    struct call* call = &command->call;
    if (code != CL_SUCCESS) return opencl_end(call, code, 0);
    if (!command->blocks) add_work(command);
    if (command->queued_at) opencl_time(call, *command->event, command->queued_at);
    if (command->own_event) {
        REAL(clReleaseEvent)(command->own_event);
    } else if (command->event) {
        device_record_event(call, (uintptr_t)*command->event, (uintptr_t)command->queue);
    }
    return opencl_end(call, code, command->bytes);
}

// The start of a wrapper. Its last arguments are the fields of the command.
#define BEGIN_COMMAND(name, arguments, ...)                                                            \
    struct command command = {.queue = queue, .wait_count = wait_count, .waits = waits, __VA_ARGS__}; \
    BEGIN_OR_PASS_ON(&command.call, name, arguments);                                                  \
    event = before_command(&command, event)

// The whole of a wrapper.
#define ENQUEUE(name, arguments, ...)            \
    BEGIN_COMMAND(name, arguments, __VA_ARGS__); \
    return after_command(&command, REAL(name) arguments)

// ---- Kernels ----

EXPORTED cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                       const size_t* offset, const size_t* grid, const size_t* group,
                                       EVENT_PARAMETERS) {
    ENQUEUE(clEnqueueNDRangeKernel, (queue, kernel, dimensions, offset, grid, group, EVENTS),
            .kernel = kernel, .dimensions = dimensions, .grid = grid);
}

EXPORTED cl_int clEnqueueTask(cl_command_queue queue, cl_kernel kernel, EVENT_PARAMETERS) {
    ENQUEUE(clEnqueueTask, (queue, kernel, EVENTS), .kernel = kernel);
}

EXPORTED cl_int clEnqueueNativeKernel(cl_command_queue queue, void (*run)(void*), void* data, size_t size,
                                      cl_uint count, const cl_mem* buffers, const void** places,
                                      EVENT_PARAMETERS) {
    BEGIN_COMMAND(clEnqueueNativeKernel, (queue, run, data, size, count, buffers, places, EVENTS));
    record_unfollowed(&command.call, "OpenCL's native kernels");
    cl_int code = REAL(clEnqueueNativeKernel)(queue, run, data, size, count, buffers, places, EVENTS);
    return after_command(&command, code);
}

// ---- Buffers ----

EXPORTED cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                                    size_t bytes, void* to, EVENT_PARAMETERS) {
    ENQUEUE(clEnqueueReadBuffer, (queue, buffer, blocks, offset, bytes, to, EVENTS), .blocks = blocks,
            .writes = range_of(to, bytes), .bytes = bytes);
}

EXPORTED cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                                     size_t bytes, const void* from, EVENT_PARAMETERS) {
    ENQUEUE(clEnqueueWriteBuffer, (queue, buffer, blocks, offset, bytes, from, EVENTS), .blocks = blocks,
            .reads = range_of(from, bytes), .bytes = bytes);
}

EXPORTED cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                                    size_t to_offset, size_t bytes, EVENT_PARAMETERS) {
    ENQUEUE(clEnqueueCopyBuffer, (queue, from, to, from_offset, to_offset, bytes, EVENTS), .bytes = bytes);
}

EXPORTED cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void* pattern,
                                    size_t pattern_size, size_t offset, size_t bytes, EVENT_PARAMETERS) {
    ENQUEUE(clEnqueueFillBuffer, (queue, buffer, pattern, pattern_size, offset, bytes, EVENTS),
            .bytes = bytes);
}

EXPORTED void* clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_bitfield flags,
                                  size_t offset, size_t bytes, EVENT_PARAMETERS, cl_int* code) {
    cl_int own_code;
    if (!code) code = &own_code;
    BEGIN_COMMAND(clEnqueueMapBuffer, (queue, buffer, blocks, flags, offset, bytes, EVENTS, code),
                  .blocks = blocks, .bytes = bytes);
    void* mapped = REAL(clEnqueueMapBuffer)(queue, buffer, blocks, flags, offset, bytes, EVENTS, code);
    command.writes = range_of(mapped, bytes);
    after_command(&command, *code);
    return mapped;
}

EXPORTED cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem buffer, void* mapped,
                                        EVENT_PARAMETERS) {
    ENQUEUE(clEnqueueUnmapMemObject, (queue, buffer, mapped, EVENTS));
}

EXPORTED cl_int clEnqueueMigrateMemObjects(cl_command_queue queue, cl_uint count, const cl_mem* buffers,
                                           cl_bitfield flags, EVENT_PARAMETERS) {
    ENQUEUE(clEnqueueMigrateMemObjects, (queue, count, buffers, flags, EVENTS));
}

// ---- Rectangles ----

// `size` has the bytes in a row, the rows and the slices.
static uint64_t volume(const size_t* size) { return size ? size[0] * size[1] * size[2] : 0; }

// The rectangle's addresses if its rows have no gaps between them, or else those of its first row.
static struct range host_rectangle(const void* host, const size_t* origin, const size_t* size, size_t row,
                                   size_t slice) {
    if (!origin || !size) return NO_RANGE;
    if (row == 0) row = size[0];
    if (slice == 0) slice = row * size[1];
    uint64_t start = (uintptr_t)host + origin[0] + origin[1] * row + origin[2] * slice;
    bool is_contiguous = row == size[0] && slice == row * size[1];
    return (struct range){start, start + (is_contiguous ? volume(size) : size[0])};
}

// Where a rectangle starts in the first and the second memory, its size, and the pitches of each.
#define RECTANGLE_PARAMETERS                                                                         \
    const size_t *origin, const size_t *second_origin, const size_t *size, size_t row, size_t slice, \
        size_t second_row, size_t second_slice
#define RECTANGLE origin, second_origin, size, row, slice, second_row, second_slice

EXPORTED cl_int clEnqueueReadBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocks,
                                        RECTANGLE_PARAMETERS, void* to, EVENT_PARAMETERS) {
    ENQUEUE(clEnqueueReadBufferRect, (queue, buffer, blocks, RECTANGLE, to, EVENTS), .blocks = blocks,
            .writes = host_rectangle(to, second_origin, size, second_row, second_slice),
            .bytes = volume(size));
}

EXPORTED cl_int clEnqueueWriteBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocks,
                                         RECTANGLE_PARAMETERS, const void* from, EVENT_PARAMETERS) {
    ENQUEUE(clEnqueueWriteBufferRect, (queue, buffer, blocks, RECTANGLE, from, EVENTS), .blocks = blocks,
            .reads = host_rectangle(from, second_origin, size, second_row, second_slice),
            .bytes = volume(size));
}

EXPORTED cl_int clEnqueueCopyBufferRect(cl_command_queue queue, cl_mem from, cl_mem to, RECTANGLE_PARAMETERS,
                                        EVENT_PARAMETERS) {
    ENQUEUE(clEnqueueCopyBufferRect, (queue, from, to, RECTANGLE, EVENTS), .bytes = volume(size));
}

// ---- Images. Only their place in the order is recorded. ----

EXPORTED cl_int clEnqueueReadImage(cl_command_queue queue, cl_mem image, cl_bool blocks, const size_t* origin,
                                   const size_t* size, size_t row, size_t slice, void* to, EVENT_PARAMETERS) {
    ENQUEUE(clEnqueueReadImage, (queue, image, blocks, origin, size, row, slice, to, EVENTS),
            .blocks = blocks);
}

EXPORTED cl_int clEnqueueWriteImage(cl_command_queue queue, cl_mem image, cl_bool blocks,
                                    const size_t* origin, const size_t* size, size_t row, size_t slice,
                                    const void* from, EVENT_PARAMETERS) {
    ENQUEUE(clEnqueueWriteImage, (queue, image, blocks, origin, size, row, slice, from, EVENTS),
            .blocks = blocks);
}

EXPORTED cl_int clEnqueueFillImage(cl_command_queue queue, cl_mem image, const void* color,
                                   const size_t* origin, const size_t* size, EVENT_PARAMETERS) {
    ENQUEUE(clEnqueueFillImage, (queue, image, color, origin, size, EVENTS));
}

EXPORTED cl_int clEnqueueCopyImage(cl_command_queue queue, cl_mem from, cl_mem to, const size_t* from_origin,
                                   const size_t* to_origin, const size_t* size, EVENT_PARAMETERS) {
    ENQUEUE(clEnqueueCopyImage, (queue, from, to, from_origin, to_origin, size, EVENTS));
}

EXPORTED cl_int clEnqueueCopyImageToBuffer(cl_command_queue queue, cl_mem from, cl_mem to,
                                           const size_t* origin, const size_t* size, size_t offset,
                                           EVENT_PARAMETERS) {
    ENQUEUE(clEnqueueCopyImageToBuffer, (queue, from, to, origin, size, offset, EVENTS));
}

EXPORTED cl_int clEnqueueCopyBufferToImage(cl_command_queue queue, cl_mem from, cl_mem to, size_t offset,
                                           const size_t* origin, const size_t* size, EVENT_PARAMETERS) {
    ENQUEUE(clEnqueueCopyBufferToImage, (queue, from, to, offset, origin, size, EVENTS));
}

EXPORTED void* clEnqueueMapImage(cl_command_queue queue, cl_mem image, cl_bool blocks, cl_bitfield flags,
                                 const size_t* origin, const size_t* size, size_t* row, size_t* slice,
                                 EVENT_PARAMETERS, cl_int* code) {
    cl_int own_code;
    if (!code) code = &own_code;
    BEGIN_COMMAND(clEnqueueMapImage, (queue, image, blocks, flags, origin, size, row, slice, EVENTS, code),
                  .blocks = blocks);
    void* map = REAL(clEnqueueMapImage)(queue, image, blocks, flags, origin, size, row, slice, EVENTS, code);
    after_command(&command, *code);
    return map;
}

// ---- Shared virtual memory ----

EXPORTED cl_int clEnqueueSVMMemcpy(cl_command_queue queue, cl_bool blocks, void* to, const void* from,
                                   size_t bytes, EVENT_PARAMETERS) {
    ENQUEUE(clEnqueueSVMMemcpy, (queue, blocks, to, from, bytes, EVENTS), .blocks = blocks,
            .reads = range_of(from, bytes), .writes = range_of(to, bytes), .bytes = bytes);
}

EXPORTED cl_int clEnqueueSVMMemFill(cl_command_queue queue, void* to, const void* pattern,
                                    size_t pattern_size, size_t bytes, EVENT_PARAMETERS) {
    ENQUEUE(clEnqueueSVMMemFill, (queue, to, pattern, pattern_size, bytes, EVENTS),
            .writes = range_of(to, bytes), .bytes = bytes);
}

EXPORTED cl_int clEnqueueSVMMap(cl_command_queue queue, cl_bool blocks, cl_bitfield flags, void* memory,
                                size_t bytes, EVENT_PARAMETERS) {
    allocation_count_map((uintptr_t)memory, 1);
    ENQUEUE(clEnqueueSVMMap, (queue, blocks, flags, memory, bytes, EVENTS), .blocks = blocks,
            .writes = range_of(memory, bytes), .bytes = bytes);
}

EXPORTED cl_int clEnqueueSVMUnmap(cl_command_queue queue, void* memory, EVENT_PARAMETERS) {
    allocation_count_map((uintptr_t)memory, -1);
    ENQUEUE(clEnqueueSVMUnmap, (queue, memory, EVENTS));
}

EXPORTED cl_int clEnqueueSVMMigrateMem(cl_command_queue queue, cl_uint count, const void** memories,
                                       const size_t* sizes, cl_bitfield flags, EVENT_PARAMETERS) {
    ENQUEUE(clEnqueueSVMMigrateMem, (queue, count, memories, sizes, flags, EVENTS));
}

EXPORTED cl_int clEnqueueSVMFree(cl_command_queue queue, cl_uint count, void** memories,
                                 void (*release)(cl_command_queue, cl_uint, void**, void*), void* data,
                                 EVENT_PARAMETERS) {
    BEGIN_COMMAND(clEnqueueSVMFree, (queue, count, memories, release, data, EVENTS));
    for (cl_uint i = 0; memories && i < count; i++) device_free(&command.call, (uintptr_t)memories[i]);
    return after_command(&command, REAL(clEnqueueSVMFree)(queue, count, memories, release, data, EVENTS));
}

// ---- Markers and barriers ----
// Each counts as a barrier for the whole queue. That can hide a fault, and cannot invent one.

EXPORTED cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, EVENT_PARAMETERS) {
    ENQUEUE(clEnqueueMarkerWithWaitList, (queue, EVENTS), .is_barrier = true);
}

EXPORTED cl_int clEnqueueBarrierWithWaitList(cl_command_queue queue, EVENT_PARAMETERS) {
    ENQUEUE(clEnqueueBarrierWithWaitList, (queue, EVENTS), .is_barrier = true);
}

// The forms of OpenCL 1.1.

EXPORTED cl_int clEnqueueMarker(cl_command_queue queue, cl_event* event) {
    struct command command = {.queue = queue, .is_barrier = true, .event = event};
    BEGIN_OR_PASS_ON(&command.call, clEnqueueMarker, (queue, event));
    return after_command(&command, REAL(clEnqueueMarker)(queue, event));
}

EXPORTED cl_int clEnqueueBarrier(cl_command_queue queue) {
    struct command command = {.queue = queue, .is_barrier = true};
    BEGIN_OR_PASS_ON(&command.call, clEnqueueBarrier, (queue));
    return after_command(&command, REAL(clEnqueueBarrier)(queue));
}

EXPORTED cl_int clEnqueueWaitForEvents(cl_command_queue queue, cl_uint wait_count, const cl_event* waits) {
    struct command command = {.queue = queue, .wait_count = wait_count, .waits = waits, .is_barrier = true};
    BEGIN_OR_PASS_ON(&command.call, clEnqueueWaitForEvents, (queue, wait_count, waits));
    return after_command(&command, REAL(clEnqueueWaitForEvents)(queue, wait_count, waits));
}

// Allocations, copies and memsets of CUDA and HIP, and the rules for when the host waits for them.
// The rules are those of "API synchronization behavior" in CUDA's manual.
#include "vendor.h"

void allocated(struct gpu_call* call, handle address, size_t bytes, enum memory memory) {
    if (bytes > 0) device_allocate(&call->call, (uintptr_t)address, bytes, memory == HOST_VISIBLE);
}

void freed(struct gpu_call* call, handle address) {
    if (address) device_free(&call->call, (uintptr_t)address);
}

void wait_and_free(struct gpu_call* call, handle address) {
    if (address) wait_for_device(call, current_device(call));
    freed(call, address);
}

// Pinned memory includes registered and managed memory here.
enum place { PAGEABLE, PINNED, DEVICE };

static enum place place_of(struct layout layout, bool is_said_to_be_on_device) {
    struct allocation found;
    if (allocation_find(layout.address, &found)) return found.is_host_visible ? PINNED : DEVICE;
    // A __device__ variable, or another process's memory, is in no allocation.
    return is_said_to_be_on_device || layout.address == 0 ? DEVICE : PAGEABLE;
}

static uint64_t bytes_of(struct extent extent) { return extent.width * extent.height * extent.depth; }

// The box's addresses, or only its first row's if it has gaps.
static struct range range_of_box(struct layout layout, struct extent extent) {
    if (layout.address == 0) return NO_RANGE;
    bool has_gaps = layout.pitch != extent.width ||
                    (extent.depth > 1 && layout.rows_per_slice != extent.height);
    return (struct range){layout.address, layout.address + (has_gaps ? extent.width : bytes_of(extent))};
}

static void transfer(struct gpu_call* call, struct range reads, struct range writes, uint64_t bytes,
                     handle stream, bool blocks) {
    struct work* work = &call->work;
    if (bytes == 0 || !find_stream(call, stream == NOT_ASYNC ? NULL_STREAM : stream, &work->stream)) return;
    work->is_kernel = false;
    work->reads = reads;
    work->writes = writes;
    work->bytes = bytes;
    gpu_queue(call, blocks);
}

void copy_box(struct gpu_call* call, struct layout to, struct layout from, struct extent extent,
              int direction, handle stream) {
    if (direction < 0 || direction > ON_DEVICE) direction = 0;
    enum place target = place_of(to, direction & TO_DEVICE), source = place_of(from, direction & FROM_DEVICE);
    bool is_between_hosts = direction == 0 && target != DEVICE && source != DEVICE;
    // Even a plain copy does not wait if both sides are on a device, and an Async one waits for pageable
    // memory. That memory has been read by the time that any copy returns.
    bool blocks = stream == NOT_ASYNC ? target != DEVICE || source != DEVICE
                                      : target == PAGEABLE || is_between_hosts;
    struct range reads = source == PAGEABLE ? NO_RANGE : range_of_box(from, extent);
    transfer(call, reads, range_of_box(to, extent), bytes_of(extent), stream, blocks);
}

void copy(struct gpu_call* call, handle to, handle from, size_t bytes, int direction, handle stream) {
    copy_box(call, ROWS(to, bytes), ROWS(from, bytes), AREA(bytes, 1), direction, stream);
}

struct layout from_corner(struct layout whole, size_t x, size_t y, size_t z) {
    if (whole.address != 0) whole.address += (z * whole.rows_per_slice + y) * whole.pitch + x;
    return whole;
}

// The values of CUmemorytype.
enum { HOST_MEMORY = 1, DEVICE_MEMORY = 2, ARRAY_MEMORY = 3 };

struct layout layout_of_side(const struct side_2d* side) {
    if (side->memory_type == ARRAY_MEMORY) return ROWS(0, 0);
    return ROWS(side->memory_type == HOST_MEMORY ? side->host : side->device, side->pitch);
}

bool is_device_side(const struct side_2d* side) { return side->memory_type == DEVICE_MEMORY; }

void copy_2d(struct gpu_call* call, const struct copy_2d* copy, handle stream) {
    if (!copy) return;
    const struct side_2d *to = &copy->to, *from = &copy->from;
    int direction = is_device_side(to) * TO_DEVICE | is_device_side(from) * FROM_DEVICE;
    copy_box(call, from_corner(layout_of_side(to), to->x, to->y, 0),
             from_corner(layout_of_side(from), from->x, from->y, 0),
             AREA(copy->width, copy->height), direction, stream);
}

void fill_box(struct gpu_call* call, struct layout to, struct extent extent, handle stream) {
    // A plain memset waits only if the host could see its result.
    bool blocks = stream == NOT_ASYNC && place_of(to, true) != DEVICE;
    transfer(call, NO_RANGE, range_of_box(to, extent), bytes_of(extent), stream, blocks);
}

void fill(struct gpu_call* call, handle to, size_t bytes, handle stream) {
    fill_box(call, ROWS(to, bytes), AREA(bytes, 1), stream);
}

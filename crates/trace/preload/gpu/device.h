// What the wrappers of CUDA, HIP and OpenCL record, in terms that are the same for all.
// src/record/device.rs decodes it into the types of src/model/device.rs.
//
// A stream or an event is any number that no other live one of the process has, such as its handle.
#pragma once
#include <stdatomic.h>

#include "../record.h"

// Those of device.c come first, and NCCL numbers its own from here.
enum { NCCL_ENTRIES = DEVICE_ENTRIES + 32 };

// ---- The table of live allocations. Any thread may use it. ----

struct allocation {
    uint64_t start, end;
    bool is_host_visible;
    // How many of OpenCL's maps now let the host read it.
    int32_t maps;
};

// Finds the live allocation that holds `address`. `found` may be NULL.
bool allocation_find(uint64_t address, struct allocation* found);

// Adds one in place of any that it overlaps. Returns false if the table is full.
bool allocation_add(struct allocation allocation);

// Removes the one that starts at `start`, if any.
void allocation_remove(uint64_t start);

// Counts a map, or with -1 an unmap, of the one that holds `address`.
void allocation_count_map(uint64_t address, int32_t change);

// How many of them the host cannot read.
extern atomic_uint device_only_allocations;

// Whether only a GPU can read `address`. In a program with no GPU it costs one load.
static inline bool is_device_only(const void* address) {
    struct allocation found;
    return atomic_load_explicit(&device_only_allocations, memory_order_relaxed) != 0 &&
           allocation_find((uintptr_t)address, &found) && !found.is_host_visible && found.maps <= 0;
}

// ---- Actions. Each is added to `call`. ----

// These two also keep the table. Record a free before the real call, since another thread may be
// given the same addresses as soon as that returns.
void device_allocate(struct call* call, uint64_t address, uint64_t bytes, bool is_host_visible);
void device_free(struct call* call, uint64_t address);

enum stream_kind { STREAM_DEFAULT, STREAM_BLOCKING, STREAM_NON_BLOCKING, STREAM_OUT_OF_ORDER };
void device_create_stream(struct call* call, uint64_t stream, uint32_t device, enum stream_kind kind);

// An argument of a kernel that points into an allocation, or such a pointer inside a struct.
// OpenCL's buffer objects are given too, with their handle as the address.
struct kernel_pointer {
    uint64_t address;
    // The argument's place in the list, from 0.
    uint32_t index;
    // 1 if the runtime says that it points to const. A mangled name is read later, in Rust.
    uint32_t is_const;
};

// Pointers past this many are left out of a launch.
enum { MAX_KERNEL_POINTERS = 32 };

// The id of the kernel with this name, as the linker knows it. The name is written only once.
uint32_t device_kernel_id(const char* name);

// `threads` is the size of the whole grid, or 0 if it is not known.
void device_launch(struct call* call, uint64_t stream, uint32_t kernel, uint64_t threads,
                   const struct kernel_pointer* pointers, size_t count);

// Addresses from `start` up to `end`.
struct range {
    uint64_t start, end;
};

static inline struct range range_of(const void* start, uint64_t bytes) {
    return (struct range){(uintptr_t)start, (uintptr_t)start + bytes};
}

#define NO_RANGE ((struct range){0, 0})

// A copy, a memset or one of NCCL's operations. Give NO_RANGE for a side that has no address, or that
// the call is done with when it returns. Of rows with gaps between them, give only the first.
void device_transfer(struct call* call, uint64_t stream, struct range reads, struct range writes,
                     uint64_t bytes);

void device_record_event(struct call* call, uint64_t event, uint64_t stream);
void device_wait_for_event(struct call* call, uint64_t stream, uint64_t event);

// Makes a stream's later work wait for all its earlier work. Only an out-of-order queue needs it.
void device_barrier(struct call* call, uint64_t stream);

// The host waits for a device, a stream or an event. Add it before a call that blocks, so that a hang
// shows it, and after a query that finds the work done.
enum scope { SCOPE_DEVICE, SCOPE_STREAM, SCOPE_EVENT };
void device_synchronize(struct call* call, enum scope scope, uint64_t id);

// ---- What is not an action. ----

// Records that the call returned an error. Use it before call_end. Repeats are left out.
void device_error(struct call* call, int32_t code, const char* name);

// Whether the device's times are wanted, as they are by `profile`.
bool device_is_timed(void);

// The call that queued a piece of work, kept until the device has run it.
struct origin {
    uint64_t call;
    uint32_t function, stack;
};

static inline struct origin origin_of(const struct call* call) {
    return (struct origin){call->number, call->function->id, call->stack};
}

// Records when that work ran, on the clock of record_now, and adds it to its call site's totals.
void device_span(struct origin origin, uint64_t start, uint64_t end);

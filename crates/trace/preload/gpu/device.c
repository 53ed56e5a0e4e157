// Writes the entries that src/record/device.rs reads. Each is a list of 64-bit words, and then any text.
#include "device.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    ENTRY_ALLOCATE = DEVICE_ENTRIES,
    ENTRY_FREE,
    ENTRY_CREATE_STREAM,
    ENTRY_LAUNCH,
    ENTRY_TRANSFER,
    ENTRY_RECORD_EVENT,
    ENTRY_WAIT_FOR_EVENT,
    ENTRY_BARRIER,
    ENTRY_SYNCHRONIZE,
    ENTRY_KERNEL_NAME,
    ENTRY_SPAN,
    ENTRY_ERROR,
    ENTRY_SIMULATED,
};

enum { MAX_KERNELS = 4096, MAX_KERNEL_NAME = 1024, MAX_ERRORS = 32, MAX_ERROR_TEXT = 1024 };

#define ADD(call, kind, ...)                       \
    do {                                           \
        const uint64_t words[] = {__VA_ARGS__};    \
        call_add(call, kind, words, sizeof words); \
    } while (0)

// Only the simulator has this function. It describes the fault that stopped a kernel, or returns NULL.
typedef const char* fault_function(void);
static fault_function* _Atomic simulator_fault;

static void look_for_simulator(void) {
    static atomic_flag has_looked = ATOMIC_FLAG_INIT;
    if (atomic_flag_test_and_set(&has_looked)) return;
    simulator_fault = (fault_function*)next_symbol("bootcamp_simulator_fault");
    const uint64_t nothing = 0;
    if (simulator_fault) record_definition(ENTRY_SIMULATED, &nothing, sizeof nothing);
}

void device_allocate(struct call* call, uint64_t address, uint64_t bytes, bool is_host_visible) {
    look_for_simulator();
    if (!allocation_add((struct allocation){address, address + bytes, is_host_visible, 0})) {
        record_unfollowed(call, "more GPU allocations than the table holds");
    }
    ADD(call, ENTRY_ALLOCATE, address, address + bytes, is_host_visible);
}

void device_free(struct call* call, uint64_t address) {
    allocation_remove(address);
    ADD(call, ENTRY_FREE, address);
}

void device_create_stream(struct call* call, uint64_t stream, uint32_t device, enum stream_kind kind) {
    look_for_simulator();
    ADD(call, ENTRY_CREATE_STREAM, stream, device, kind);
}

void device_launch(struct call* call, uint64_t stream, uint32_t kernel, uint64_t threads,
                   const struct kernel_pointer* pointers, size_t count) {
    struct {
        uint64_t stream, kernel, threads;
        struct kernel_pointer pointers[MAX_KERNEL_POINTERS];
    } launch;
    launch.stream = stream;
    launch.kernel = kernel;
    launch.threads = threads;
    if (count > MAX_KERNEL_POINTERS) count = MAX_KERNEL_POINTERS;
    for (size_t i = 0; i < count; i++) launch.pointers[i] = pointers[i];
    size_t unused = (MAX_KERNEL_POINTERS - count) * sizeof *pointers;
    call_add(call, ENTRY_LAUNCH, &launch, sizeof launch - unused);
}

void device_transfer(struct call* call, uint64_t stream, struct range reads, struct range writes,
                     uint64_t bytes) {
    ADD(call, ENTRY_TRANSFER, stream, reads.start, reads.end, writes.start, writes.end, bytes);
}

void device_record_event(struct call* call, uint64_t event, uint64_t stream) {
    ADD(call, ENTRY_RECORD_EVENT, event, stream);
}

void device_wait_for_event(struct call* call, uint64_t stream, uint64_t event) {
    ADD(call, ENTRY_WAIT_FOR_EVENT, stream, event);
}

void device_barrier(struct call* call, uint64_t stream) { ADD(call, ENTRY_BARRIER, stream); }

void device_synchronize(struct call* call, enum scope scope, uint64_t id) {
    ADD(call, ENTRY_SYNCHRONIZE, scope, id);
}

// Finds or adds `key`, which is not 0, in a hash set. Returns its slot, or `size` if the set is full.
static uint32_t set_insert(_Atomic uint64_t* set, uint32_t size, uint64_t key, bool* is_new) {
    for (uint32_t tried = 0; tried < size; tried++) {
        uint32_t slot = (key + tried) % size;
        uint64_t held = atomic_load(&set[slot]);
        *is_new = held == 0 && atomic_compare_exchange_strong(&set[slot], &held, key);
        if (*is_new || held == key) return slot;
    }
    return size;
}

uint32_t device_kernel_id(const char* name) {
    static _Atomic uint64_t hashes[MAX_KERNELS];
    // The hash is FNV-1a.
    uint64_t hash = 0xcbf29ce484222325;
    size_t length = 0;
    for (; name[length]; length++) hash = (hash ^ (uint8_t)name[length]) * 0x100000001b3;
    bool is_new;
    uint32_t id = set_insert(hashes, MAX_KERNELS, hash ? hash : 1, &is_new);
    if (is_new) {
        struct {
            uint64_t id;
            char name[MAX_KERNEL_NAME];
        } kernel = {.id = id};
        if (length > MAX_KERNEL_NAME) length = MAX_KERNEL_NAME;
        memcpy(kernel.name, name, length);
        record_definition(ENTRY_KERNEL_NAME, &kernel, sizeof kernel.id + length);
    }
    return id;
}

void device_error(struct call* call, int32_t code, const char* name) {
    // After a kernel's fault every later call fails in the same way, so each code is written once.
    static _Atomic uint64_t codes[MAX_ERRORS];
    bool is_new;
    set_insert(codes, MAX_ERRORS, (uint64_t)(call->function->layer + 1) << 32 | (uint32_t)code, &is_new);
    if (!is_new) return;
    look_for_simulator();
    const char* fault = simulator_fault ? simulator_fault() : NULL;
    struct {
        int64_t code;
        char text[MAX_ERROR_TEXT];
    } error = {.code = code};
    snprintf(error.text, sizeof error.text, "%s\n%s", name ? name : "", fault ? fault : "");
    record_incident(ENTRY_ERROR, &error, sizeof error.code + strlen(error.text));
}

bool device_is_timed(void) {
    static atomic_int is_timed = -1;
    if (is_timed < 0) is_timed = getenv("BOOTCAMP_TIME_DEVICE") != NULL;
    return is_timed;
}

void device_span(struct origin origin, uint64_t start, uint64_t end) {
    if (end < start) return;
    const uint64_t words[] = {origin.call, start, end};
    record_measurement(ENTRY_SPAN, words, sizeof words);
    record_device_time(origin.function, origin.stack, end - start);
}

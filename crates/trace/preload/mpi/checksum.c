// Checksums the buffer of a non-blocking send, to tell whether the program changes it too early.
#include <errno.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "datatypes.h"
#include "table.h"

enum {
    // So many sends from each call site are checked before sampling starts.
    FIRST_SENDS = 8,
    // A buffer with at most this much data in one block is checked at every send.
    SMALL_BYTES = 512,
    // Of a larger block than this, only the two ends are read, and of many blocks only the first.
    MAX_BYTES = 4 << 20,
    // Reading one more block costs about as much as reading so many more bytes.
    BLOCK_COST = 64,
    // No machine has smaller pages.
    PAGE_BYTES = 4096,
};

// Call sites, and pages, that collide in these arrays only change which sends are sampled.
static atomic_uint sends_from_site[1024];
static atomic_uintptr_t readable_pages[256];

// After one buffer could not be read, as when it was freed in flight, no page is trusted to stay readable.
static atomic_bool has_met_bad_buffer;

static atomic_uintptr_t* readable_slot(uintptr_t page) {
    return &readable_pages[hash_word(0, page) % (sizeof readable_pages / sizeof *readable_pages)];
}

static bool was_readable(uintptr_t address) {
    uintptr_t page = address / PAGE_BYTES;
    return page != 0 && atomic_load_explicit(readable_slot(page), memory_order_relaxed) == page;
}

// Has the kernel read from the page, as it reports a bad address where we would crash. This call copies
// its signal mask before it rejects its first argument, and unlike process_vm_readv no sandbox forbids it.
static bool is_readable(uintptr_t address) {
    uintptr_t page = address / PAGE_BYTES;
    int saved_errno = errno;
    bool can_read = page != 0 && syscall(SYS_rt_sigprocmask, -1, page * PAGE_BYTES, NULL, 8) == -1 &&
                    errno == EINVAL;
    errno = saved_errno;
    atomic_store_explicit(readable_slot(page), can_read ? page : 0, memory_order_relaxed);
    return can_read;
}

static bool is_one_block(const struct buffer_entry* buffer, const struct datatype* type) {
    return type->entry.stripe_count == 1 && type->layout[0].count == 1 &&
           (buffer->count == 1 || type->entry.extent == type->entry.size);
}

// Whether it is small, and lies in pages that could be read before. Then no system call is needed.
static bool is_cheap(const struct buffer_entry* buffer, const struct datatype* type) {
    uint64_t bytes = bytes_in(buffer->count, type);
    uintptr_t start = buffer->address + type->entry.true_lower_bound;
    return !has_met_bad_buffer && is_one_block(buffer, type) && buffer->count <= SMALL_BYTES &&
           bytes <= SMALL_BYTES && was_readable(start) && was_readable(start + bytes - 1);
}

static bool is_sampled(unsigned sends, const struct buffer_entry* buffer, const struct datatype* type) {
    uint64_t cost = bytes_in(buffer->count, type);
    for (int i = 0; i < type->entry.stripe_count && !is_one_block(buffer, type); i++) {
        cost += (uint64_t)BLOCK_COST * buffer->count * type->layout[i].count;
    }
    // The more a check costs, the rarer it is, so that on average it adds the same to any send.
    // An odd period reaches both buffers of a program that swaps two at each step.
    return sends % ((16 + (cost < MAX_BYTES ? cost : MAX_BYTES) / 256) | 1) == 0;
}

struct reader {
    uint64_t checksum;
    // What may still be read.
    int64_t budget;
    uintptr_t last_page;
};

static bool read_range(struct reader* reader, uintptr_t start, uint64_t bytes) {
    if (start + bytes < start) return false;
    for (uintptr_t page = start / PAGE_BYTES; page <= (start + bytes - 1) / PAGE_BYTES; page++) {
        if ((page == 0 || page != reader->last_page) && !is_readable(page * PAGE_BYTES)) return false;
        reader->last_page = page;
    }
    reader->checksum = hash_bytes(reader->checksum, (const void*)start, bytes);
    reader->budget -= bytes + BLOCK_COST;
    return true;
}

static bool read_block(struct reader* reader, uintptr_t start, uint64_t bytes) {
    if (bytes <= MAX_BYTES) return read_range(reader, start, bytes);
    return read_range(reader, start, MAX_BYTES / 2) &&
           read_range(reader, start + bytes - MAX_BYTES / 2, MAX_BYTES / 2);
}

static bool read_elements(struct reader* reader, const struct buffer_entry* buffer,
                          const struct datatype* type) {
    for (int64_t element = 0; element < buffer->count && reader->budget > 0; element++) {
        for (int i = 0; i < type->entry.stripe_count; i++) {
            struct stripes stripes = type->layout[i];
            uintptr_t start = buffer->address + (uint64_t)element * type->entry.extent + stripes.offset;
            for (int64_t n = 0; n < stripes.count && reader->budget > 0; n++, start += stripes.stride) {
                if (!read_block(reader, start, stripes.bytes)) return false;
            }
        }
    }
    return true;
}

static struct checksum quick_checksum(const struct buffer_entry* buffer, const struct datatype* type) {
    const void* start = (const void*)(buffer->address + type->entry.true_lower_bound);
    return (struct checksum){QUICK_CHECKSUM, hash_bytes(0, start, bytes_in(buffer->count, type))};
}

static struct checksum careful_checksum(const struct buffer_entry* buffer, const struct datatype* type) {
    uintptr_t start = buffer->address + type->entry.true_lower_bound;
    struct reader reader = {.budget = MAX_BYTES};
    bool is_read = is_one_block(buffer, type) ? read_block(&reader, start, bytes_in(buffer->count, type))
                                              : read_elements(&reader, buffer, type);
    if (!is_read) has_met_bad_buffer = true;
    return (struct checksum){is_read ? CAREFUL_CHECKSUM : NO_CHECKSUM, reader.checksum};
}

struct checksum take_checksum(uint32_t stack, const struct buffer_entry* buffer,
                              const struct datatype* type) {
    const struct checksum none = {NO_CHECKSUM, 0};
    if (buffer->memory != MEMORY_HOST || buffer->count <= 0 || type->entry.stripe_count == 0) return none;
    atomic_uint* counter = &sends_from_site[stack % (sizeof sends_from_site / sizeof *sends_from_site)];
    unsigned sends = atomic_load_explicit(counter, memory_order_relaxed);
    atomic_store_explicit(counter, sends + 1, memory_order_relaxed);
    if (sends < FIRST_SENDS) return careful_checksum(buffer, type);
    if (is_cheap(buffer, type)) return quick_checksum(buffer, type);
    return is_sampled(sends, buffer, type) ? careful_checksum(buffer, type) : none;
}

bool has_changed(struct checksum before, const struct buffer_entry* buffer, const struct datatype* type) {
    if (before.kind == NO_CHECKSUM) return false;
    if (before.kind == QUICK_CHECKSUM) return quick_checksum(buffer, type).value != before.value;
    struct checksum now = careful_checksum(buffer, type);
    return now.kind != NO_CHECKSUM && now.value != before.value;
}

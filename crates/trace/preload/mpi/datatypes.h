// The program's datatypes, and the buffers that it describes with them.
#pragma once
#include "entries.h"
#include "library.h"

// It is never freed, so a request may outlive its datatype's handle.
struct datatype {
    struct datatype_entry entry;
    // The bytes that one element covers. There are no stripes if they are too irregular.
    struct stripes layout[];
};

// What is known of any handle, even an invalid one. It is never NULL.
const struct datatype* datatype_of(MPI_Datatype handle);

struct buffer_entry buffer_of(const void* address, int64_t count, const struct datatype* type);

static inline uint64_t bytes_in(int64_t count, const struct datatype* type) {
    return count > 0 ? (uint64_t)count * type->entry.size : 0;
}

// ---- layout.c ----

enum { MAX_STRIPES = 32 };
struct layout {
    bool is_irregular;
    int count;
    struct stripes stripes[MAX_STRIPES];
};

struct layout layout_of(const struct datatype* type);

// Adds `count` copies of `part` to `whole`. The first starts at `offset`, and they are `stride` apart.
void layout_add(struct layout* whole, const struct layout* part, int64_t offset, int64_t count,
                int64_t stride);

// ---- checksum.c ----

struct checksum {
    // A quick one was taken without asking the kernel whether the buffer can be read.
    enum { NO_CHECKSUM, QUICK_CHECKSUM, CAREFUL_CHECKSUM } kind;
    uint64_t value;
};

// Takes one if this send from the call site `stack` is among those that are checked, and can be read.
struct checksum take_checksum(uint32_t stack, const struct buffer_entry* buffer, const struct datatype* type);

bool has_changed(struct checksum before, const struct buffer_entry* buffer, const struct datatype* type);

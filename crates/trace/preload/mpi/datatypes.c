// Asks MPI what a datatype is made of, once for each handle.
#include "datatypes.h"

#include <stdlib.h>
#include <string.h>

#include "../gpu/device.h"
#include "calls.h"
#include "table.h"

// Past these limits a datatype, or its signature, is unknown.
enum { MAX_DATATYPES = 4096, MAX_PARTS = 128, MAX_DEPTH = 16 };

static const struct datatype invalid = {.entry.id = INVALID_DATATYPE};
static const struct datatype unknown = {.entry.id = UNKNOWN_DATATYPE};

// A program may make and free the same datatype at every step, so equal ones share one id.
static struct table by_handle, by_hash;

// A datatype while it is being worked out.
struct draft {
    struct datatype_entry entry;
    struct layout layout;
    size_t part_count;
    union {
        struct block_entry parts[MAX_PARTS];
        char name[MPI_MAX_OBJECT_NAME];
    };
};

// MPI refuses the older queries for a datatype that was made with large counts.
#if MPI_VERSION >= 4
typedef MPI_Count ArgumentCount;
#else
typedef int ArgumentCount;
#endif

// Which constructor made a datatype, and how many arguments of each kind it had.
struct envelope {
    int combiner;
    ArgumentCount integers, addresses, large_counts, types;
};

static bool get_envelope(MPI_Datatype handle, struct envelope* found) {
    *found = (struct envelope){0};
#if MPI_VERSION >= 4
    return INNER(Type_get_envelope_c)(handle, &found->integers, &found->addresses, &found->large_counts,
                                      &found->types, &found->combiner) == MPI_SUCCESS;
#else
    return INNER(Type_get_envelope)(handle, &found->integers, &found->addresses, &found->types,
                                    &found->combiner) == MPI_SUCCESS;
#endif
}

// Gets the constructor's arguments. The numbers come as one list, in the order of its parameters.
static bool get_contents(MPI_Datatype handle, struct envelope of, int64_t* numbers, MPI_Datatype* types) {
    int* integers = calloc(of.integers + 1, sizeof *integers);
    MPI_Aint* addresses = (MPI_Aint*)numbers + of.integers;
    _Static_assert(sizeof(MPI_Aint) == sizeof *numbers && sizeof(MPI_Count) == sizeof *numbers, "64 bits");
    if (!integers) return false;
#if MPI_VERSION >= 4
    int result = INNER(Type_get_contents_c)(handle, of.integers, of.addresses, of.large_counts, of.types,
                                            integers, addresses, (MPI_Count*)addresses + of.addresses, types);
#else
    int result = INNER(Type_get_contents)(handle, of.integers, of.addresses, of.types, integers, addresses,
                                          types);
#endif
    for (ArgumentCount i = 0; i < of.integers; i++) numbers[i] = integers[i];
    if (of.combiner == MPI_COMBINER_SUBARRAY && of.large_counts) {
        // Its last parameter, the order, is an int even here.
        memmove(numbers + 1, numbers + 2, of.large_counts * sizeof *numbers);
        numbers[1 + of.large_counts] = integers[1];
    }
    free(integers);
    return result == MPI_SUCCESS;
}

static const struct datatype* intern(struct draft* draft) {
    if (draft->entry.signature == SIGNATURE_UNKNOWN) draft->part_count = 0;
    draft->entry.stripe_count = draft->layout.is_irregular ? 0 : draft->layout.count;
    size_t layout_bytes = draft->entry.stripe_count * sizeof(struct stripes);
    size_t signature_bytes = draft->entry.signature == SIGNATURE_NAMED
                                 ? strlen(draft->name)
                                 : draft->part_count * sizeof *draft->parts;
    size_t kept_bytes = sizeof(struct datatype) + layout_bytes, bytes = kept_bytes + signature_bytes;
    struct datatype* type = malloc(bytes);
    if (!type) return &unknown;
    type->entry = draft->entry;
    memcpy(type->layout, draft->layout.stripes, layout_bytes);
    memcpy((char*)type + kept_bytes, draft->parts, signature_bytes);
    uint64_t hash = hash_bytes(0, type, bytes);

    lock_tables();
    const struct datatype* known = table_get(&by_hash, hash);
    type->entry.id = UNKNOWN_DATATYPE + 1 + by_hash.count;
    bool is_new = !known && by_hash.count < MAX_DATATYPES && table_set(&by_hash, hash, type);
    unlock_tables();
    if (is_new) {
        record_definition(ENTRY_MPI_DATATYPE, type, bytes);
        return type;
    }
    free(type);
    if (!known) record_dropped_definition();
    return known ?: &unknown;
}

static void add_part(struct draft* draft, int64_t count, const struct datatype* part) {
    struct block_entry* parts = draft->parts;
    if (part->entry.id <= UNKNOWN_DATATYPE) draft->entry.signature = SIGNATURE_UNKNOWN;
    else if (count == 0 || part->entry.size == 0) return;
    else if (draft->part_count && parts[draft->part_count - 1].datatype == part->entry.id)
        parts[draft->part_count - 1].count += count;
    else if (draft->part_count == MAX_PARTS) draft->entry.signature = SIGNATURE_UNKNOWN;
    else parts[draft->part_count++] = (struct block_entry){count, part->entry.id};
}

static struct layout subarray_layout(const int64_t* numbers, struct layout element, int64_t stride) {
    int64_t dimensions = numbers[0];
    const int64_t *sizes = numbers + 1, *subsizes = sizes + dimensions, *starts = subsizes + dimensions;
    bool is_row_major = starts[dimensions] == MPI_ORDER_C;
    for (int64_t step = 0; step < dimensions; step++) {
        int64_t dimension = is_row_major ? dimensions - 1 - step : step;
        struct layout slice = {0};
        layout_add(&slice, &element, starts[dimension] * stride, subsizes[dimension], stride);
        element = slice;
        stride *= sizes[dimension];
    }
    return element;
}

// The layout of a datatype that is made from one other, given its constructor's arguments.
static struct layout derived_layout(int combiner, const int64_t* numbers, const struct datatype* old) {
    struct layout element = layout_of(old), whole = {0};
    int64_t extent = old->entry.extent, count = numbers[0];
    // The H forms give distances in bytes, and the others in elements.
    bool is_in_bytes = combiner == MPI_COMBINER_HVECTOR || combiner == MPI_COMBINER_HINDEXED ||
                       combiner == MPI_COMBINER_HINDEXED_BLOCK;
    int64_t unit = is_in_bytes ? 1 : extent;
    if (combiner == MPI_COMBINER_DUP || combiner == MPI_COMBINER_RESIZED) return element;
    if (combiner == MPI_COMBINER_SUBARRAY) return subarray_layout(numbers, element, extent);
    if (combiner == MPI_COMBINER_CONTIGUOUS) {
        layout_add(&whole, &element, 0, count, extent);
    } else if (combiner == MPI_COMBINER_VECTOR || combiner == MPI_COMBINER_HVECTOR) {
        struct layout block = {0};
        layout_add(&block, &element, 0, numbers[1], extent);
        layout_add(&whole, &block, 0, count, numbers[2] * unit);
    } else if (combiner == MPI_COMBINER_INDEXED || combiner == MPI_COMBINER_HINDEXED) {
        for (int64_t i = 0; i < count; i++) {
            layout_add(&whole, &element, numbers[1 + count + i] * unit, numbers[1 + i], extent);
        }
    } else if (combiner == MPI_COMBINER_INDEXED_BLOCK || combiner == MPI_COMBINER_HINDEXED_BLOCK) {
        for (int64_t i = 0; i < count; i++) {
            layout_add(&whole, &element, numbers[2 + i] * unit, numbers[1], extent);
        }
    } else {
        whole.is_irregular = true;
    }
    return whole;
}

static const struct datatype* decode(MPI_Datatype handle, int depth);

static bool decode_derived(struct draft* draft, MPI_Datatype handle, struct envelope envelope, int depth) {
    int64_t* numbers = calloc(envelope.integers + envelope.addresses + envelope.large_counts + 1, 8);
    MPI_Datatype* types = calloc(envelope.types, sizeof *types);
    bool is_known = numbers && types && get_contents(handle, envelope, numbers, types);
    for (ArgumentCount i = 0; is_known && i < envelope.types; i++) {
        const struct datatype* part = decode(types[i], depth + 1);
        if (envelope.combiner == MPI_COMBINER_STRUCT) {
            int64_t count = numbers[1 + i], offset = numbers[1 + envelope.types + i];
            struct layout element = layout_of(part);
            layout_add(&draft->layout, &element, offset, count, part->entry.extent);
            add_part(draft, count, part);
        } else {
            draft->layout = derived_layout(envelope.combiner, numbers, part);
            add_part(draft, part->entry.size ? draft->entry.size / part->entry.size : 0, part);
        }
        // MPI has given us a reference of our own to each part that is not predefined.
        struct envelope of_part;
        if (get_envelope(types[i], &of_part) && of_part.types > 0) INNER(Type_free)(&types[i]);
    }
    free(numbers);
    free(types);
    return is_known;
}

static const struct datatype* decode(MPI_Datatype handle, int depth) {
    struct envelope envelope;
    if (!get_envelope(handle, &envelope)) return depth == 0 ? &invalid : &unknown;
    if (depth > MAX_DEPTH) return &unknown;
    MPI_Count size, lower_bound, extent, true_lower_bound, true_extent;
    INNER(Type_size_x)(handle, &size);
    INNER(Type_get_extent_x)(handle, &lower_bound, &extent);
    INNER(Type_get_true_extent_x)(handle, &true_lower_bound, &true_extent);
    struct draft draft = {.entry = {0, SIGNATURE_UNKNOWN, 0, size, extent, true_lower_bound, true_extent}};
    if (envelope.types > 0) {
        draft.entry.signature = SIGNATURE_DERIVED;
        return decode_derived(&draft, handle, envelope, depth) ? intern(&draft) : &unknown;
    }
    int length;
    // The program may have renamed it.
    if (envelope.combiner == MPI_COMBINER_NAMED &&
        INNER(Type_get_name)(handle, draft.name, &length) == MPI_SUCCESS && !strncmp(draft.name, "MPI_", 4)) {
        draft.entry.signature = SIGNATURE_NAMED;
    }
    if (size > 0 && size == true_extent) {
        draft.layout.stripes[draft.layout.count++] = (struct stripes){true_lower_bound, size, 0, 1};
    }
    return intern(&draft);
}

const struct datatype* datatype_of(MPI_Datatype handle) {
    lock_tables();
    const struct datatype* type = table_get(&by_handle, KEY(handle));
    unlock_tables();
    if (type) return type;
    if (!handle || handle == MPI_DATATYPE_NULL) return &invalid;
    if (!is_mpi_running) return &unknown;

    ignore_errors(true);
    type = decode(handle, 0);
    ignore_errors(false);
    lock_tables();
    if (type != &invalid) table_set(&by_handle, KEY(handle), (void*)type);
    unlock_tables();
    return type;
}

struct buffer_entry buffer_of(const void* address, int64_t count, const struct datatype* type) {
    // With MPI_BOTTOM, the address is in the datatype.
    uintptr_t first_byte = (uintptr_t)address + type->entry.true_lower_bound;
    enum memory memory = address == MPI_IN_PLACE             ? MEMORY_IN_PLACE
                         : is_device_only((void*)first_byte) ? MEMORY_DEVICE
                                                             : MEMORY_HOST;
    return (struct buffer_entry){(uintptr_t)address, count, type->entry.id, memory};
}

// MPI will give the same handle to another datatype.
DEFINE(Type_free, MPI_Datatype* type) {
    MPI_Datatype handle = type ? *type : 0;
    lock_tables();
    table_set(&by_handle, KEY(handle), NULL);
    unlock_tables();
    return FORWARD(Type_free, type);
}

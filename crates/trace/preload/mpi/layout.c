// Works out which bytes a derived datatype covers, as a short list of stripes.
#include <string.h>

#include "datatypes.h"

struct layout layout_of(const struct datatype* type) {
    struct layout layout;
    layout.count = type->entry.stripe_count;
    layout.is_irregular = layout.count == 0 && (type->entry.size > 0 || type->entry.id <= UNKNOWN_DATATYPE);
    memcpy(layout.stripes, type->layout, layout.count * sizeof *layout.stripes);
    return layout;
}

static void append(struct layout* layout, struct stripes next) {
    if (next.count == 1 || next.stride == next.bytes) {
        next = (struct stripes){next.offset, next.bytes * next.count, 0, 1};
    }
    // A single block often continues the last stripes, as in an indexed datatype with equal steps.
    if (layout->count > 0 && next.count == 1) {
        struct stripes* last = &layout->stripes[layout->count - 1];
        int64_t distance = next.offset - last->offset;
        if (last->count == 1 && distance == last->bytes) {
            last->bytes += next.bytes;
            return;
        }
        if (last->bytes == next.bytes && (last->count == 1 || distance == last->count * last->stride)) {
            last->stride = distance / last->count;
            last->count++;
            return;
        }
    }
    if (layout->count == MAX_STRIPES) layout->is_irregular = true;
    else layout->stripes[layout->count++] = next;
}

void layout_add(struct layout* whole, const struct layout* part, int64_t offset, int64_t count,
                int64_t stride) {
    if (count <= 0) return;
    whole->is_irregular |= part->is_irregular;
    for (int i = 0; i < part->count; i++) {
        struct stripes one = part->stripes[i];
        one.offset += offset;
        if (one.count == 1) {
            append(whole, (struct stripes){one.offset, one.bytes, stride, count});
        } else if (one.count * one.stride == stride) {
            append(whole, (struct stripes){one.offset, one.bytes, one.stride, one.count * count});
        } else {
            for (int64_t copy = 0; copy < count && !whole->is_irregular; copy++, one.offset += stride) {
                append(whole, one);
            }
        }
    }
}

// The sums that are kept over the whole run: for each call site, and for each destination.
#include "core.h"

// The row of an area that has this key. A new one starts as `blank`. It is NULL if there is no room.
static void* row_of(enum area area, uint64_t key, const void* blank, size_t bytes, bool is_urgent) {
    static bool is_full[AREA_COUNT][2];
    uint32_t place = table_find(key);
    if (place == 0 && !LOAD(is_full[area][is_urgent])) {
        lock();
        place = table_find(key);
        char* row = place == 0 ? area_take(area, bytes, is_urgent) : NULL;
        if (row) {
            memcpy(row, blank, bytes);
            place = row - (char*)header;
            table_add(key, place);
        } else if (place == 0) {
            ADD(header->dropped_definitions, 1);
            STORE(is_full[area][is_urgent], true);
        }
        unlock();
    }
    return place == 0 ? NULL : (char*)header + place;
}

struct total* total_of(uint32_t function, uint32_t stack) {
    struct total blank = {.function = function, .stack = stack};
    uint64_t key = hash_word(KEY_TOTAL, (uint64_t)function << 32 | stack);
    struct total* total = row_of(AREA_TOTALS, key, &blank, sizeof blank, stack == NO_STACK);
    // The time of a call site that has no row still counts for its function.
    return total || stack == NO_STACK ? total : total_of(function, NO_STACK);
}

void record_device_time(uint32_t function, uint32_t stack, uint64_t nanoseconds) {
    struct total* total = file_open() ? total_of(function, stack) : NULL;
    if (total) ADD(total->device_nanoseconds, nanoseconds);
}

void record_traffic(uint32_t destination, uint64_t bytes) {
    if (!file_open()) return;
    struct traffic blank = {.destination = destination};
    uint64_t key = hash_word(KEY_TRAFFIC, destination);
    struct traffic* traffic = row_of(AREA_TRAFFIC, key, &blank, sizeof blank, false);
    if (!traffic) return;
    ADD(traffic->messages, 1);
    ADD(traffic->bytes, bytes);
}

// The table of the memory that a GPU can use: an array, sorted by address.
#define _GNU_SOURCE
#include <pthread.h>
#include <string.h>

#include "device.h"

// A page of the table takes memory only once it is used.
enum { MAX_ALLOCATIONS = 1 << 15 };

static struct allocation table[MAX_ALLOCATIONS];
static size_t count;
static pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;
atomic_uint device_only_allocations;

// The place of the first allocation that ends after `address`.
static size_t first_ending_after(uint64_t address) {
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (table[middle].end > address) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return low;
}

static void remove_at(size_t place) {
    device_only_allocations -= !table[place].is_host_visible;
    count--;
    memmove(&table[place], &table[place + 1], (count - place) * sizeof *table);
}

bool allocation_find(uint64_t address, struct allocation* found) {
    pthread_rwlock_rdlock(&lock);
    size_t place = first_ending_after(address);
    bool is_found = place < count && table[place].start <= address;
    if (is_found && found) *found = table[place];
    pthread_rwlock_unlock(&lock);
    return is_found;
}

bool allocation_add(struct allocation allocation) {
    if (allocation.end <= allocation.start) return true;
    pthread_rwlock_wrlock(&lock);
    size_t place = first_ending_after(allocation.start);
    // What it overlaps was freed by a call that is not wrapped.
    while (place < count && table[place].start < allocation.end) remove_at(place);
    bool has_room = count < MAX_ALLOCATIONS;
    if (has_room) {
        memmove(&table[place + 1], &table[place], (count - place) * sizeof *table);
        table[place] = allocation;
        count++;
        device_only_allocations += !allocation.is_host_visible;
    }
    pthread_rwlock_unlock(&lock);
    return has_room;
}

void allocation_remove(uint64_t start) {
    pthread_rwlock_wrlock(&lock);
    size_t place = first_ending_after(start);
    if (place < count && table[place].start == start) remove_at(place);
    pthread_rwlock_unlock(&lock);
}

void allocation_count_map(uint64_t address, int32_t change) {
    pthread_rwlock_wrlock(&lock);
    size_t place = first_ending_after(address);
    if (place < count && table[place].start <= address) table[place].maps += change;
    pthread_rwlock_unlock(&lock);
}

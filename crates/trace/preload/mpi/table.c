// A hash table with linear probing.
#include "table.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

struct table_slot {
    uint64_t key;
    void* value;
};

// It is taken several times in each call, for a few instructions, and a mutex would cost twice as much.
static atomic_flag lock = ATOMIC_FLAG_INIT;

void lock_tables(void) {
    while (atomic_flag_test_and_set_explicit(&lock, memory_order_acquire)) sched_yield();
}

void unlock_tables(void) { atomic_flag_clear_explicit(&lock, memory_order_release); }

// The slot that has `key`, or else the empty one where it belongs.
static struct table_slot* slot_for(const struct table* table, uint64_t key) {
    size_t mask = table->capacity - 1, index = hash_word(0, key) & mask;
    while (table->slots[index].value && table->slots[index].key != key) index = (index + 1) & mask;
    return &table->slots[index];
}

void* table_get(const struct table* table, uint64_t key) {
    return table->count ? slot_for(table, key)->value : NULL;
}

static bool grow(struct table* table) {
    struct table larger = {NULL, table->capacity ? 2 * table->capacity : 64, table->count};
    larger.slots = calloc(larger.capacity, sizeof *larger.slots);
    if (!larger.slots) return false;
    for (size_t i = 0; i < table->capacity; i++) {
        if (table->slots[i].value) *slot_for(&larger, table->slots[i].key) = table->slots[i];
    }
    free(table->slots);
    *table = larger;
    return true;
}

static void remove_key(struct table* table, uint64_t key) {
    if (!table->count) return;
    struct table_slot* slot = slot_for(table, key);
    if (!slot->value) return;
    slot->value = NULL;
    table->count--;
    // The keys that follow may have been pushed past this slot, so each is placed again.
    size_t mask = table->capacity - 1;
    for (size_t i = (slot - table->slots + 1) & mask; table->slots[i].value; i = (i + 1) & mask) {
        struct table_slot moved = table->slots[i];
        table->slots[i].value = NULL;
        *slot_for(table, moved.key) = moved;
    }
}

bool table_set(struct table* table, uint64_t key, void* value) {
    if (!value) {
        remove_key(table, key);
        return true;
    }
    if (2 * table->count >= table->capacity && !grow(table)) return false;
    struct table_slot* slot = slot_for(table, key);
    if (!slot->value) table->count++;
    *slot = (struct table_slot){key, value};
    return true;
}

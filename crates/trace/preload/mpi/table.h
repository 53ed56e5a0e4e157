// The hash tables that lead from MPI's handles to what we know of them.
#pragma once
#include <stdbool.h>

#include "../hash.h"

// All zeros is an empty table.
struct table {
    struct table_slot* slots;
    size_t capacity, count;
};

// One lock guards all the tables and their values. It is never held during a call to MPI.
void lock_tables(void);
void unlock_tables(void);

// The value for `key`, or NULL.
void* table_get(const struct table* table, uint64_t key);

// Sets the value for `key`, or removes it if `value` is NULL. Returns false if there was no memory.
bool table_set(struct table* table, uint64_t key, void* value);

// A handle is a pointer in Open MPI, and an integer in MPICH.
#define KEY(handle) ((uint64_t)(uintptr_t)(handle))

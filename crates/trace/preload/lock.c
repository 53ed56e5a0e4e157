// The lock and the hash table, both of which a signal handler may use.
#include <errno.h>
#include <pthread.h>
#include <signal.h>

#include "core.h"

static bool is_locked;
static __thread unsigned depth;

// These belong to the lock's holder.
static sigset_t saved_mask;
static int saved_errno;

sigset_t block_signals(void) {
    sigset_t all, old;
    sigfillset(&all);
    sigdelset(&all, SIGBUS);
    pthread_sigmask(SIG_SETMASK, &all, &old);
    return old;
}

void lock(void) {
    if (depth > 0) {
        depth++;
        return;
    }
    int error = errno;
    sigset_t mask = block_signals();
    while (__atomic_test_and_set(&is_locked, __ATOMIC_ACQUIRE)) sleep_for(MILLISECOND / 50);
    depth = 1;
    saved_mask = mask;
    saved_errno = error;
}

void unlock(void) {
    if (--depth > 0) return;
    sigset_t mask = saved_mask;
    errno = saved_errno;
    __atomic_clear(&is_locked, __ATOMIC_RELEASE);
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
}

// The thread that holds the lock at a fork does not exist in the child.
static void unlock_in_child(void) {
    is_locked = depth > 0;
}

__attribute__((constructor)) static void prepare_for_fork(void) {
    pthread_atfork(NULL, NULL, unlock_in_child);
}

// Each key stands for something in the file, so the areas' limits keep the table from filling.
enum { TABLE_SIZE = 1 << 16, MAX_KEYS = TABLE_SIZE / 8 * 7 };

static struct __attribute__((packed, aligned(4))) {
    uint64_t key;
    uint32_t value;
} table[TABLE_SIZE];

uint32_t table_find(uint64_t key) {
    for (size_t index = key % TABLE_SIZE;; index = (index + 1) % TABLE_SIZE) {
        uint32_t value = LOAD(table[index].value);
        if (value == 0 || table[index].key == key) return value;
    }
}

void table_add(uint64_t key, uint32_t value) {
    static size_t keys;
    if (keys == MAX_KEYS) return;
    keys++;
    size_t index = key % TABLE_SIZE;
    while (table[index].value != 0) index = (index + 1) % TABLE_SIZE;
    table[index].key = key;
    STORE(table[index].value, value);
}

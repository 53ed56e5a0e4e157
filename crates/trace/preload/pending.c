// The slots of the operations that are under way.
#include <pthread.h>

#include "core.h"

enum { MAX_SLOTS = 16384 };

// Blocking signals, as `lock` does, would take longer than the rest of a call's recording.
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static uint16_t free_slots[MAX_SLOTS];
static size_t free_count;

static struct pending_slot* slots(void) {
    return (struct pending_slot*)area_start(AREA_PENDING);
}

static struct pending_slot* take_slot(void) {
    pthread_mutex_lock(&mutex);
    struct pending_slot* slot = free_count > 0 ? slots() + free_slots[--free_count] : NULL;
    pthread_mutex_unlock(&mutex);
    return slot ? slot : area_take(AREA_PENDING, sizeof *slot, false);
}

uint32_t pending_add(struct call* call, uint16_t kind, const void* action, size_t bytes) {
    if (!file_open()) return NO_SLOT;
    struct pending_slot* slot = take_slot();
    if (!slot) {
        ADD(header->dropped_operations, 1);
        return NO_SLOT;
    }
    const struct thread_slot* thread = current_call();
    slot->call = (struct call_head){.number = call->number,
                                    .start = call->start,
                                    .stack = call->stack,
                                    .function = call->function->id,
                                    .thread = thread ? thread->call.thread : 0};
    slot->awaited_by = 0;
    entry_write(slot->action, sizeof slot->action, kind, action, bytes);
    STORE(slot->sequence, slot->sequence + 1);
    return slot - slots();
}

void pending_await(struct call* call, uint32_t slot) {
    if (slot != NO_SLOT) STORE(slots()[slot].awaited_by, call->number + 1);
}

void pending_remove(uint32_t slot) {
    if (slot == NO_SLOT || !file_open()) return;
    pthread_mutex_lock(&mutex);
    uint64_t sequence = slots()[slot].sequence;
    if (sequence % 2 == 1) {
        STORE(slots()[slot].sequence, sequence + 1);
        free_slots[free_count++] = slot;
    }
    pthread_mutex_unlock(&mutex);
}

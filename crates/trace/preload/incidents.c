// The rare events that must be known even if the log is full.
#include "core.h"

static bool write_incident(uint16_t kind, const void* incident, size_t bytes, bool is_urgent) {
    if (!file_is_own()) return false;
    const struct thread_slot* slot = current_call();
    struct incident_head head = {.time = record_now(), .is_inside_call = slot != NULL};
    size_t action_bytes = slot ? slot->action_bytes : 0;
    size_t all_bytes = sizeof head + entry_size(bytes) + action_bytes;
    struct entry* entry = entry_take(AREA_INCIDENTS, all_bytes, is_urgent);
    if (!entry) {
        ADD(header->dropped_definitions, 1);
        return false;
    }
    if (slot) head.call = slot->call;
    char* place = mempcpy(entry + 1, &head, sizeof head);
    place += entry_write(place, entry_size(bytes), kind, incident, bytes);
    if (slot) memcpy(place, slot->actions, action_bytes);
    STORE(entry->kind, ENTRY_INCIDENT);
    return true;
}

void record_incident(uint16_t kind, const void* incident, size_t bytes) {
    if (!file_open()) return;
    if (kind == ENTRY_SAMPLE || kind == ENTRY_EXIT || kind >= INCIDENT_ENTRIES) {
        write_incident(kind, incident, bytes, true);
        return;
    }
    // An error that a program handles may come back in every iteration. It is written once for each
    // call site, which leaves room for the one that ends the program.
    const struct thread_slot* slot = current_call();
    uint64_t site = slot ? (uint64_t)slot->call.function << 32 | slot->call.stack : 0;
    uint64_t key = hash_bytes(hash_word(hash_word(KEY_INCIDENT, kind), site), incident, bytes);
    if (table_find(key) != 0 || !write_incident(kind, incident, bytes, false)) return;
    lock();
    table_add(key, 1);
    unlock();
}

void record_unfollowed(struct call* call, const char* what) {
    (void)call;
    record_incident(ENTRY_UNFOLLOWED, what, strlen(what));
}

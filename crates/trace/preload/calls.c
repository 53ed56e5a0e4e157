// A call from its start to its end. It is in its thread's slot while it lasts, and then in the log.
#include <pthread.h>
#include <stdlib.h>

#include "core.h"

enum { MAX_THREADS = 256, MAX_FUNCTIONS = UINT16_MAX };

static __thread struct {
    struct thread_slot* slot;
    bool is_inside_call, is_slot_in_file;
    uint16_t number;
    uintptr_t wrappers_frame;
    // The bytes of whole actions in the slot. Those that did not fit wait in `overflow` for the log.
    size_t slot_bytes, overflow_bytes, overflow_capacity;
    char* overflow;
    bool has_overflowed, has_lost_action;
} thread;

// The slots of threads that have ended.
static struct thread_slot* free_slots[MAX_THREADS];
static size_t free_slot_count;

// The thread that has each slot.
static pid_t slot_owners[MAX_THREADS];

static pthread_key_t thread_end;

// The first call that started after the log was full.
static uint64_t first_unlogged = UINT64_MAX;

// The slot's number turns odd or even only after what was written before.
static void advance(struct thread_slot* slot) {
    STORE(slot->sequence, slot->sequence + 1);
    __atomic_thread_fence(__ATOMIC_RELEASE);
}

static void leave_call(void) {
    thread.is_inside_call = false;
    advance(thread.slot);
    ADD(header->calls_ended, 1);
}

static struct thread_slot* slots(void) {
    return (struct thread_slot*)area_start(AREA_THREADS);
}

bool is_thread_inside_call(pid_t id) {
    for (size_t i = 0; i < MAX_THREADS; i++)
        if (LOAD(slot_owners[i]) == id) return LOAD(slots()[i].sequence) % 2 == 1;
    return false;
}

static void release_thread(void* unused) {
    (void)unused;
    if (thread.is_inside_call) leave_call();
    if (thread.is_slot_in_file) {
        lock();
        STORE(slot_owners[thread.slot - slots()], 0);
        free_slots[free_slot_count++] = thread.slot;
        unlock();
    } else {
        free(thread.slot);
    }
    free(thread.overflow);
    stacks_forget();
    memset(&thread, 0, sizeof thread);
}

static void start_process(void) {
    pthread_key_create(&thread_end, release_thread);
    watchdog_start();
    const char* lines = "a release of Python whose lines cannot be read";
    if (python_is_unknown()) record_incident(ENTRY_UNFOLLOWED, lines, strlen(lines));
}

static bool start_thread(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static uint16_t threads;
    pthread_once(&once, start_process);
    lock();
    thread.number = threads < UINT16_MAX ? threads++ : threads;
    thread.slot = free_slot_count > 0 ? free_slots[--free_slot_count]
                                      : area_take(AREA_THREADS, sizeof *thread.slot, false);
    unlock();
    thread.is_slot_in_file = thread.slot != NULL;
    if (thread.slot) {
        STORE(slot_owners[thread.slot - slots()], thread_id());
    } else {
        ADD(header->dropped_operations, 1);
        thread.slot = calloc(1, sizeof *thread.slot);
    }
    pthread_setspecific(thread_end, thread.slot);
    return thread.slot != NULL;
}

static void name_function(struct function* function) {
    static uint32_t functions;
    lock();
    size_t length = strlen(function->name);
    uint32_t layer = function->layer;
    bool is_wanted = function->id == 0 && functions < MAX_FUNCTIONS;
    struct entry* entry = is_wanted ? entry_take(AREA_NAMES, sizeof layer + length, true) : NULL;
    if (entry) {
        memcpy(entry + 1, &layer, sizeof layer);
        memcpy((char*)(entry + 1) + sizeof layer, function->name, length);
        STORE(entry->kind, ENTRY_FUNCTION);
        STORE(function->id, ++functions);
    } else if (function->id == 0) {
        ADD(header->dropped_definitions, 1);
        STORE(function->id, MAX_FUNCTIONS);
    }
    unlock();
}

// An error handler may throw or longjmp past a wrapper, whose call then never ends. The next call
// shows that by being no deeper on the stack. One far above is on another stack, such as a coroutine's.
static bool has_abandoned_call(void* frame) {
    return thread.is_inside_call && (uintptr_t)frame - thread.wrappers_frame < 64 * KIB;
}

bool call_begin(struct call* call, struct function* function, void* return_address, void* frame) {
    // The threads of MPI and NCCL poll the device for their own ends.
    if (function->layer != LAYER_MPI && is_library_thread()) return false;
    if (has_abandoned_call(frame)) leave_call();
    if (thread.is_inside_call || !file_open()) return false;
    if (!thread.slot && !start_thread()) return false;
    if (LOAD(function->id) == 0) name_function(function);

    call->function = function;
    call->stack = stack_of_call(return_address, frame);
    call->number = ADD(header->calls_started, 1);
    call->start = record_now();

    thread.wrappers_frame = (uintptr_t)frame;
    thread.slot_bytes = thread.overflow_bytes = 0;
    thread.has_overflowed = thread.has_lost_action = false;
    thread.slot->action_bytes = 0;
    thread.slot->call = (struct call_head){.number = call->number,
                                           .start = call->start,
                                           .stack = call->stack,
                                           .function = function->id,
                                           .thread = thread.number};
    advance(thread.slot);
    thread.is_inside_call = true;
    return true;
}

static void add_to_overflow(uint16_t kind, const void* action, size_t bytes) {
    size_t needed = thread.overflow_bytes + entry_size(bytes);
    if (needed > thread.overflow_capacity) {
        char* larger = needed <= MAX_ENTRY_BYTES ? realloc(thread.overflow, 2 * needed) : NULL;
        if (!larger) {
            thread.has_lost_action = true;
            return;
        }
        thread.overflow = larger;
        thread.overflow_capacity = 2 * needed;
    }
    entry_write(thread.overflow + thread.overflow_bytes, entry_size(bytes), kind, action, bytes);
    thread.overflow_bytes = needed;
}

void call_add(struct call* call, uint16_t kind, const void* action, size_t bytes) {
    if (!thread.has_overflowed) {
        size_t used = thread.slot_bytes, room = sizeof thread.slot->actions - used;
        size_t written = entry_write(thread.slot->actions + used, room, kind, action, bytes);
        STORE(thread.slot->action_bytes, used + written);
        if (entry_size(bytes) <= room) {
            thread.slot_bytes += written;
            return;
        }
        thread.has_overflowed = true;
    }
    if (call->number < LOAD(first_unlogged)) add_to_overflow(kind, action, bytes);
}

static void lower(uint64_t* place, uint64_t value) {
    uint64_t seen = LOAD(*place);
    while (value < seen &&
           !__atomic_compare_exchange_n(place, &seen, value, true, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)) {
    }
}

// Calls are logged as they end. So that the log has no gap, those that other threads are inside when
// it fills may use its last part.
static struct entry* take_log_entry(uint64_t number, size_t bytes) {
    if (number >= LOAD(first_unlogged) || thread.has_lost_action) return NULL;
    struct entry* entry = entry_take(AREA_LOG, bytes, false);
    if (entry) return entry;
    lower(&first_unlogged, LOAD(header->calls_started));
    return entry_take(AREA_LOG, bytes, true);
}

static void log_call(const struct call* call, uint64_t end) {
    struct call_head head = thread.slot->call;
    size_t bytes = sizeof head + thread.slot_bytes + thread.overflow_bytes;
    struct entry* entry = take_log_entry(call->number, bytes);
    if (!entry) {
        lower(&first_unlogged, call->number);
        lower(&header->first_dropped_call, call->number);
        ADD(header->dropped_calls, 1);
        return;
    }
    head.end = end;
    char* place = mempcpy(entry + 1, &head, sizeof head);
    place = mempcpy(place, thread.slot->actions, thread.slot_bytes);
    if (thread.overflow_bytes > 0) memcpy(place, thread.overflow, thread.overflow_bytes);
    STORE(entry->kind, ENTRY_CALL);
}

static void finish(const struct call* call, uint64_t end, uint64_t bytes) {
    struct total* total = total_of(call->function->id, call->stack);
    if (total) {
        ADD(total->count, 1);
        ADD(total->nanoseconds, end - call->start);
        if (bytes > 0) ADD(total->bytes, bytes);
    }
    if (thread.is_inside_call) leave_call();
}

void call_end(struct call* call, uint64_t bytes) {
    uint64_t end = record_now();
    log_call(call, end);
    finish(call, end, bytes);
}

void call_end_idle(struct call* call) {
    finish(call, record_now(), 0);
}

bool is_inside_call(void) {
    return thread.is_inside_call;
}

const struct thread_slot* current_call(void) {
    return thread.is_inside_call ? thread.slot : NULL;
}

void record_measurement(uint16_t kind, const void* measurement, size_t bytes) {
    if (file_open()) entry_append(AREA_LOG, kind, measurement, bytes, false);
}

bool record_definition(uint16_t kind, const void* definition, size_t bytes) {
    if (!file_open()) return false;
    bool has_room = entry_append(AREA_DEFINITIONS, kind, definition, bytes, false);
    if (!has_room) ADD(header->dropped_definitions, 1);
    return has_room;
}

void record_dropped_definition(void) {
    if (file_open()) ADD(header->dropped_definitions, 1);
}

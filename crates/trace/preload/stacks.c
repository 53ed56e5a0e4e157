// Takes a thread's stack, and gives it an id.
//
// Unwinding takes microseconds, so each thread remembers where on its stack the return addresses of
// a call were. If they are all there again, it is the same stack.
#include <errno.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdlib.h>
#include <ucontext.h>
#include <unwind.h>

#include "core.h"

enum { CALL_FRAMES = 24, INCIDENT_FRAMES = 64, NEAREST_CALLERS = 8, MAX_STACKS = 8192 };
enum { BUCKETS = 128, MAX_REMEMBERED = 512 };

struct return_slot {
    const uintptr_t* place;
    uintptr_t value;
};

struct walk {
    uintptr_t first;  // The frames before the one at this address are left out, unless it is 0.
    size_t count, limit;
    uintptr_t addresses[INCIDENT_FRAMES];
    struct return_slot* slots;  // It is set to NULL if one is not found.
    uintptr_t callee_stack_pointer;
    size_t python_count;
    const struct python_frame* python;
};

struct remembered {
    struct remembered* next;
    void *return_address, *frame;
    uint32_t stack, count;
    struct return_slot slots[];
};

static __thread struct {
    struct remembered* buckets[BUCKETS];
    size_t count;
} * cache;

// Finds a return address in the frame of the function that returns to it, from `low` to `high`.
static const uintptr_t* find_return_slot(uintptr_t address, uintptr_t low, uintptr_t high) {
#ifdef __x86_64__
    // The call instruction has pushed it.
    (void)low;
    const uintptr_t* place = (const uintptr_t*)high - 1;
    return *place == address ? place : NULL;
#else
    // It is saved near the frame's bottom, and pointer authentication may have signed its top bits.
    enum { MAX_WORDS = 512 };
    const uintptr_t* place = (const uintptr_t*)low;
    for (size_t i = 0; low != 0 && i < MAX_WORDS && (uintptr_t)(place + i) < high; i++)
        if (place[i] << 16 == address << 16) return place + i;
    return NULL;
#endif
}

static _Unwind_Reason_Code visit_frame(struct _Unwind_Context* context, void* data) {
    struct walk* walk = data;
    int was_interrupted = 0;
    uintptr_t address = _Unwind_GetIPInfo(context, &was_interrupted);
    uintptr_t low = walk->callee_stack_pointer, high = _Unwind_GetCFA(context);
    walk->callee_stack_pointer = high;
    if (walk->count == 0 && walk->first != 0 && address != walk->first) return _URC_NO_REASON;
    if (address == 0) return _URC_END_OF_STACK;
    if (walk->slots) {
        const uintptr_t* place = was_interrupted ? NULL : find_return_slot(address, low, high);
        if (place) walk->slots[walk->count] = (struct return_slot){place, *place};
        else walk->slots = NULL;
    }
    // A return address may belong to the line after the call.
    walk->addresses[walk->count++] = was_interrupted ? address : address - 1;
    return walk->count < walk->limit ? _URC_NO_REASON : _URC_END_OF_STACK;
}

// The unwinder follows return addresses blindly, and faults on one that the program has overwritten.
static __thread sigjmp_buf* way_out;

void stop_unwinding(void) {
    if (way_out) siglongjmp(*way_out, 1);
}

// The walk keeps the frames that come before any such fault.
static __attribute__((noinline)) void walk_stack(struct walk* walk) {
    sigset_t mask = block_signals(), faults;
    sigemptyset(&faults);
    sigaddset(&faults, SIGSEGV);
    sigaddset(&faults, SIGBUS);
    pthread_sigmask(SIG_UNBLOCK, &faults, NULL);
    sigjmp_buf place;
    if (sigsetjmp(place, false) == 0) {
        way_out = &place;
        _Unwind_Backtrace(visit_frame, walk);
    }
    way_out = NULL;
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
}

// Where a thread was interrupted, and where it would return to if it had only just been called.
#ifdef __x86_64__
static uintptr_t instruction_of(const ucontext_t* context) {
    return context->uc_mcontext.gregs[REG_RIP];
}

static uintptr_t caller_of(const ucontext_t* context) {
    return read_safely(context->uc_mcontext.gregs[REG_RSP], sizeof(uintptr_t));
}
#else
static uintptr_t instruction_of(const ucontext_t* context) {
    return context->uc_mcontext.pc;
}

static uintptr_t caller_of(const ucontext_t* context) {
    return context->uc_mcontext.regs[30];
}
#endif

static uint32_t name_stack(const struct frame* frames, size_t count, bool is_urgent) {
    static uint32_t stacks;
    uint64_t key = hash_bytes(KEY_STACK, frames, count * sizeof *frames);
    if (table_find(key) == 0) {
        lock();
        if (table_find(key) == 0) {
            bool may_add = is_urgent || stacks < MAX_STACKS;
            if (may_add && entry_append(AREA_NAMES, ENTRY_STACK, frames, count * sizeof *frames, is_urgent))
                table_add(key, ++stacks);
            else ADD(header->dropped_definitions, 1);
        }
        unlock();
    }
    return table_find(key) - 1;
}

static uint32_t name_walk(const struct walk* walk, bool is_urgent) {
    struct frame frames[PYTHON_FRAMES + INCIDENT_FRAMES];
    size_t count = 0;
    for (size_t i = 0; i < walk->python_count; i++) count += python_resolve(&walk->python[i], &frames[count]);
    for (size_t i = 0; i < walk->count; i++) count += module_resolve(walk->addresses[i], &frames[count]);
    return name_stack(frames, count, is_urgent);
}

uint32_t record_stack(void* context) {
    if (!file_is_own()) return NO_STACK;
    struct python_frame python[PYTHON_FRAMES];
    struct walk walk = {.limit = INCIDENT_FRAMES, .python = python};
    walk.python_count = python_frames(python, context != NULL);
    if (context) walk.first = instruction_of(context);
    if (!context || walk.first != 0) walk_stack(&walk);
    if (walk.count == 0) walk.addresses[walk.count++] = walk.first;
    // After a call through a bad pointer, the unwinder finds no code to start from.
    if (context && walk.count == 1 && !module_name(walk.first))
        walk.addresses[walk.count++] = caller_of(context) - 1;
    return name_walk(&walk, true);
}

bool is_called_from(const char* const* libraries) {
    struct walk walk = {.limit = NEAREST_CALLERS};
    walk_stack(&walk);
    for (size_t i = 0; i < walk.count; i++) {
        const char* path = module_name(walk.addresses[i]);
        const char* slash = path ? strrchr(path, '/') : NULL;
        for (const char* const* name = libraries; slash && *name; name++)
            if (strncmp(slash + 1, *name, strlen(*name)) == 0) return true;
    }
    return false;
}

void stacks_forget(void) {
    for (size_t i = 0; cache && i < BUCKETS; i++) {
        for (struct remembered *known = cache->buckets[i], *next; known; known = next) {
            next = known->next;
            free(known);
        }
    }
    free(cache);
    cache = NULL;
}

static size_t bucket_of(void* return_address, void* frame) {
    return hash_word((uintptr_t)return_address, (uintptr_t)frame) % BUCKETS;
}

static void remember(void* return_address, void* frame, const struct walk* walk, uint32_t stack) {
    if (cache && cache->count == MAX_REMEMBERED) stacks_forget();
    if (!cache) cache = calloc(1, sizeof *cache);
    struct remembered* known = cache ? malloc(sizeof *known + walk->count * sizeof *walk->slots) : NULL;
    if (!known) return;
    struct remembered** bucket = &cache->buckets[bucket_of(return_address, frame)];
    *known = (struct remembered){*bucket, return_address, frame, stack, walk->count};
    memcpy(known->slots, walk->slots, walk->count * sizeof *walk->slots);
    *bucket = known;
    cache->count++;
}

static __attribute__((noinline)) uint32_t unwind_call(void* return_address, void* frame) {
    int error = errno;
    struct return_slot slots[CALL_FRAMES];
    struct walk walk = {.first = (uintptr_t)return_address, .limit = CALL_FRAMES, .slots = slots};
    walk_stack(&walk);
    if (walk.count == 0) {
        slots[0] = (struct return_slot){frame, *(uintptr_t*)frame};
        walk.addresses[walk.count++] = walk.first - 1;
    }
    uint32_t stack = name_walk(&walk, false);
    if (walk.slots) remember(return_address, frame, &walk, stack);
    errno = error;
    return stack;
}

// The innermost slot is compared first: only a match there shows that the next is still on the stack.
static bool is_same_stack(const struct remembered* known) {
    for (size_t i = 0; i < known->count; i++)
        if (*known->slots[i].place != known->slots[i].value) return false;
    return true;
}

static uint32_t native_stack(void* return_address, void* frame) {
    const struct remembered* known = cache ? cache->buckets[bucket_of(return_address, frame)] : NULL;
    for (; known; known = known->next)
        if (known->return_address == return_address && known->frame == frame && is_same_stack(known))
            return known->stack;
    return unwind_call(return_address, frame);
}

// All of a script's calls have much the same native stack, so its frames are compared as well.
static __attribute__((noinline)) uint32_t python_stack(void* return_address, uint32_t native,
                                                       const struct python_frame* python, size_t count) {
    static uint32_t known;
    uint64_t key = hash_bytes(hash_word(KEY_PYTHON_STACK, native), python, count * sizeof *python);
    uint32_t found = table_find(key);
    if (found != 0) return found - 1;
    if (LOAD(known) >= MAX_STACKS) return native;
    struct walk walk = {
        .first = (uintptr_t)return_address, .limit = CALL_FRAMES, .python = python, .python_count = count};
    walk_stack(&walk);
    uint32_t stack = name_walk(&walk, false);
    if (stack == NO_STACK) stack = native;
    lock();
    if (table_find(key) == 0) table_add(key, stack + 1);
    ADD(known, 1);
    unlock();
    return stack;
}

uint32_t stack_of_call(void* return_address, void* frame) {
    uint32_t native = native_stack(return_address, frame);
    struct python_frame python[PYTHON_FRAMES];
    size_t count = native == NO_STACK ? 0 : python_frames(python, false);
    return count == 0 ? native : python_stack(return_address, native, python, count);
}

// What the files behind record.h share. Wrappers need none of it.
#pragma once
#include <signal.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "format.h"
#include "hash.h"

#define LOAD(place) __atomic_load_n(&(place), __ATOMIC_ACQUIRE)
#define STORE(place, value) __atomic_store_n(&(place), value, __ATOMIC_RELEASE)
#define ADD(place, value) __atomic_fetch_add(&(place), value, __ATOMIC_RELAXED)

enum { KIB = 1024, MIB = 1024 * KIB, MILLISECOND = 1000 * 1000, SECOND = 1000 * MILLISECOND };

// ---- lock.c

// Blocks all but SIGBUS, which the file may raise, and returns the old mask.
sigset_t block_signals(void);

// One lock guards all that is done rarely. It may be nested, and it blocks signals while it is held,
// so a signal handler may take it too. Unlocking restores errno.
void lock(void);
void unlock(void);

// A hash table from keys to numbers other than 0. Finding needs no lock, and adding needs it.
enum key_kind {
    KEY_MODULE = 1, KEY_STACK, KEY_CODE, KEY_PYTHON_STACK, KEY_TOTAL, KEY_TRAFFIC, KEY_CHANNEL, KEY_INCIDENT
};
uint32_t table_find(uint64_t key);
void table_add(uint64_t key, uint32_t value);

// ---- file.c

// The start of the mapped file, or NULL while this process has none.
extern struct header* header;

// The record's folder, which is empty if nothing is to be recorded.
const char* record_folder(void);

// Makes the file if there is none yet. Returns whether this process records.
bool file_open(void);

// As file_open, and false also in a child that shares this process's memory, as that of vfork does.
bool file_is_own(void);

// Sends all later writes to private memory, so that the file stays as it is.
void file_detach(void);

// Writes the file to its server. It does nothing on a local file system.
void file_flush(void);
bool file_is_on_network(void);

// Gives this rank's log its share of the job's limit.
void file_share_log(uint32_t world_size);

// Takes `bytes` at an area's end, or returns NULL. Only what `is_urgent` gets the area's last part.
void* area_take(enum area area, size_t bytes, bool is_urgent);

static inline char* area_start(enum area area) {
    extern size_t area_offsets[AREA_COUNT];
    return (char*)header + area_offsets[area];
}

static inline size_t entry_size(size_t bytes) {
    return sizeof(struct entry) + ((bytes + 7) & ~(size_t)7);
}

// An entry is made by taking it, filling the bytes after it, and giving it its kind.
struct entry* entry_take(enum area area, size_t bytes, bool is_urgent);
bool entry_append(enum area area, uint16_t kind, const void* data, size_t bytes, bool is_urgent);

// Writes an entry at `place`, cut to `room` bytes, and returns its size.
size_t entry_write(void* place, size_t room, uint16_t kind, const void* data, size_t bytes);

// ---- process.c

// Fills a new file's header with what is known of this process.
void process_describe(struct header* new_header);

void sleep_for(uint64_t nanoseconds);

// Reads the start of a small file as a string. It is safe in a signal handler.
bool read_text(const char* path, char* text, size_t size);

// Has the kernel read a number of up to 8 bytes, so that a bad address gives 0 and no fault.
uintptr_t read_safely(uintptr_t address, size_t bytes);

// Appends to a string, as snprintf is not safe in a signal handler.
void append_text(char* text, size_t size, const char* more);
void append_number(char* text, size_t size, uint64_t number);

// ---- calls.c

// The slot of the call that this thread is inside, or NULL.
const struct thread_slot* current_call(void);

bool is_thread_inside_call(pid_t id);

// ---- totals.c

// The totals of a call site, or NULL if there is no room.
struct total* total_of(uint32_t function, uint32_t stack);

// ---- stacks.c

// The stack of the call that returns to `return_address`, from a wrapper whose frame is at `frame`.
uint32_t stack_of_call(void* return_address, void* frame);

// Frees what this thread remembers of its stacks.
void stacks_forget(void);

// Whether one of the nearest callers is in a library whose file name starts with one of these, which
// end with NULL.
bool is_called_from(const char* const* libraries);

// ---- python.c

enum { PYTHON_FRAMES = 8 };

// The addresses of the interpreter's objects, and the instruction's offset in the code.
struct python_frame {
    uintptr_t code, file, name;
    intptr_t offset;
};

// Fills in this thread's innermost frames, and returns their number.
size_t python_frames(struct python_frame frames[PYTHON_FRAMES], bool is_interrupted);
bool python_resolve(const struct python_frame* python, struct frame* frame);

// Whether the program is a Python whose frames cannot be read.
bool python_is_unknown(void);

// ---- modules.c

// The loader's name for the module that holds an address. It is NULL for this library's own.
const char* module_name(uintptr_t address);

// Turns an address of this process into one in a module's file. It fails for this library's own.
bool module_resolve(uintptr_t address, struct frame* frame);

// ---- threads.c

static inline pid_t thread_id(void) {
    return syscall(SYS_gettid);
}

// Whether MPI, a GPU's runtime or this library has started the thread, and not the program.
bool is_library_thread(void);
bool is_library_thread_id(pid_t id);

void start_own_thread(void* (*routine)(void*));

// ---- positions.c

// The program's threads that are in no recorded call and could still make one, or NOT_COUNTED.
uint32_t count_free_threads(bool is_in_call);

// Stops each of the program's threads, and records the stack of those that are in no recorded call.
void sample_threads(void);

bool is_only_watchdog_left(void);

// ---- watchdog.c

void watchdog_start(void);

// Whether the reader has asked that nothing more be recorded.
bool reader_has_asked_to_freeze(void);

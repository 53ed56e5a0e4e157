// The layout of a record's file, format 1. src/record/format.rs has the same structs.
//
// A header is followed by areas at fixed offsets. The file is sparse: an area takes disk space only
// as it fills. Every write ends with one store that makes it visible, so a record can be read at
// any moment, also after SIGKILL.
#pragma once
#include "record.h"

#define RECORD_MAGIC "bootcamp"
enum { RECORD_FORMAT = 1, HEADER_BYTES = 4096, MAX_ENTRY_BYTES = 16 << 20 };

enum area {
    AREA_THREADS,      // struct thread_slot
    AREA_PENDING,      // struct pending_slot
    AREA_TOTALS,       // struct total
    AREA_TRAFFIC,      // struct traffic
    AREA_CHANNELS,     // struct channel
    AREA_INCIDENTS,    // This one and the next three hold entries.
    AREA_NAMES,        // Functions, modules and stacks
    AREA_DEFINITIONS,  // What the wrappers define
    AREA_LOG,
    AREA_COUNT
};

enum { NO_RANK = UINT32_MAX, NO_STACK = UINT32_MAX, NOT_COUNTED = UINT32_MAX };

struct header {
    char magic[8];
    uint32_t format, pid;
    uint32_t rank, world_size, thread_level, phase;
    uint32_t has_exited;
    int32_t exit_status, write_error;
    uint32_t free_threads, is_frozen, has_clock_offset;
    uint32_t has_dropped_tags, has_dropped_channels;
    uint64_t clock_id;          // It is the same in processes that read the same monotonic clock.
    int64_t clock_offset;       // From that clock to rank 0's
    int64_t wall_clock_offset;  // From that clock to the time of day
    uint64_t started, heartbeat;
    uint64_t heartbeat_period;
    uint64_t calls_started, calls_ended;
    uint64_t free_threads_progress;  // The sum of those two when the threads were counted
    uint64_t first_dropped_call;
    uint64_t dropped_calls, dropped_operations, dropped_definitions;
    struct {
        uint64_t offset, used;
    } areas[AREA_COUNT];
    char host[72], mpi_library[256];
};

// It is followed by `bytes` bytes, and by padding to a multiple of 8. Its kind is 0 until it is whole.
struct entry {
    uint32_t bytes;
    uint16_t kind, is_cut;
};

enum {
    ENTRY_CALL = CORE_ENTRIES,  // struct call_head, and an entry for each action
    ENTRY_FUNCTION,             // The layer in 32 bits, and the name
    ENTRY_MODULE,               // The path
    ENTRY_STACK,                // struct frame for each level
    ENTRY_PYTHON_CODE,          // The file's path, a zero, and the function's name
    ENTRY_INCIDENT,             // struct incident_head, the incident's entry, and the call's actions
    ENTRY_SAMPLE,               // A stack's id
    ENTRY_EXIT,                 // A stack's id
    ENTRY_UNFOLLOWED,           // Text
};

// Functions count from 1, in the order of their entries. Modules, stacks and Python code count from 0.
struct call_head {
    uint64_t number, start, end;
    uint32_t stack;
    uint16_t function, thread;
};

struct frame {
    uint64_t address;  // In Python, the line
    uint32_t module;   // In Python, the code
    uint32_t is_python;
};

struct incident_head {
    uint64_t time, is_inside_call;
    struct call_head call;
};

// A slot's `sequence` is odd while it is in use. It is filled while the number is even.
struct thread_slot {
    uint64_t sequence;
    struct call_head call;
    uint64_t action_bytes;
    char actions[4096 - 48];
};

struct pending_slot {
    uint64_t sequence;
    struct call_head call;
    uint64_t awaited_by;  // A call's number plus 1
    char action[256 - 48];
};

struct total {
    uint32_t function, stack;
    uint64_t count, nanoseconds, device_nanoseconds, bytes;
};

struct traffic {
    uint64_t destination, messages, bytes;
};

struct channel {
    uint64_t communicator, count;
    uint32_t kind, rank, detail, unused;
};

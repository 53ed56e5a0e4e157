// What a wrapper calls to write into this process's record. src/model has the same record, decoded.
//
// The library only writes down what happens. Whether that is a fault is decided in Rust.
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The library is built with hidden visibility, so only the wrappers are seen by the program.
#define EXPORTED __attribute__((visibility("default")))

// An entry's kind says which struct it holds. Each group of wrappers numbers its own from here.
enum { CORE_ENTRIES = 1, MPI_ENTRIES = 64, DEVICE_ENTRIES = 128, INCIDENT_ENTRIES = 192 };

enum layer { LAYER_MPI, LAYER_DEVICE, LAYER_NCCL };

// A wrapped function. Its name is written to the record at its first call.
struct function {
    const char* name;
    enum layer layer;
    uint32_t id;
};

// A call in progress. It lives in the wrapper's frame, and only `call_begin` writes its fields.
struct call {
    struct function* function;
    uint64_t number, start;
    uint32_t stack;
};

// Nanoseconds on the clock of all entries.
uint64_t record_now(void);

// Starts a call: takes its stack and its time, and shows this thread as inside it. Returns false
// inside another recorded call, as when MPI itself calls CUDA. The wrapper then only passes it on,
// as it does in a process that has no record.
#define CALL_BEGIN(call, function) \
    call_begin(call, function, __builtin_return_address(0), __builtin_frame_address(0))
bool call_begin(struct call* call, struct function* function, void* return_address, void* frame);

// Adds an action to the call. One added before the real function also shows while the thread waits,
// where a call's actions are cut to 4,000 bytes.
void call_add(struct call* call, uint16_t kind, const void* action, size_t bytes);

// Ends the call, and adds its time and the bytes that it moved to its call site's totals.
void call_end(struct call* call, uint64_t bytes);

// Ends a poll that found nothing, such as MPI_Test. It counts in the totals, and is not logged.
void call_end_idle(struct call* call);

// Whether this thread is inside a recorded call.
bool is_inside_call(void);

// Writes what actions refer to, such as a datatype. Returns false if there was no room.
bool record_definition(uint16_t kind, const void* definition, size_t bytes);

// Counts a definition that a wrapper has left out, at a limit of its own.
void record_dropped_definition(void);

// Writes something that must survive a full log, such as a crash. It is safe in a signal handler.
// The time, the thread and the call that the thread is in go with it.
void record_incident(uint16_t kind, const void* incident, size_t bytes);

// Logs what belongs to no call, such as the time that a kernel took on the device.
void record_measurement(uint16_t kind, const void* measurement, size_t bytes);

// Notes, once for each call site, that the call does something that is not followed.
void record_unfollowed(struct call* call, const char* what);

// The operations that are under way, such as an MPI_Irecv. They stay known when the log is full.
// The action is cut to 200 bytes, and is not added to the call. NO_SLOT may be passed on.
enum { NO_SLOT = UINT32_MAX };
uint32_t pending_add(struct call* call, uint16_t kind, const void* action, size_t bytes);
// Marks it as one that `call` waits for, until that call ends.
void pending_await(struct call* call, uint32_t slot);
void pending_remove(uint32_t slot);

// Counts a message to a rank of MPI_COMM_WORLD.
void record_traffic(uint32_t destination, uint64_t bytes);

// A series of operations that are matched in order. Their counts tell whether a wait has a partner.
enum channel_kind {
    CHANNEL_SENDS,             // Those started. `rank` is the destination, and `detail` the tag.
    CHANNEL_RECEIVES,          // Those completed. `rank` is the source.
    CHANNEL_COLLECTIVES,       // Those started.
    CHANNEL_NCCL_JOINS,        // In NCCL, `rank` is this process's own.
    CHANNEL_NCCL_COLLECTIVES,  // Those queued.
    CHANNEL_NCCL_SENDS,        // `detail` is the peer.
    CHANNEL_NCCL_RECEIVES,
};
enum { ALL_TAGS = UINT32_MAX };
void record_on_channel(enum channel_kind kind, uint64_t communicator, uint32_t rank, uint32_t detail);

// Counts a send or a receive for its tag, and for all tags. `peer` is a rank of MPI_COMM_WORLD.
void record_message(enum channel_kind kind, uint64_t communicator, uint32_t peer, uint32_t tag);

// Adds the device's time for one piece of work to the totals of the call site that queued it.
void record_device_time(uint32_t function, uint32_t stack, uint64_t nanoseconds);

enum phase { PHASE_STARTED, PHASE_INITIALIZED, PHASE_FINALIZING, PHASE_FINALIZED };
void record_phase(enum phase phase);

// `thread_level` counts from 0 for MPI_THREAD_SINGLE to 3 for MPI_THREAD_MULTIPLE.
void record_rank(uint32_t rank, uint32_t world_size, uint32_t thread_level, const char* mpi_library);

// Says that rank 0's clock read `time_on_rank_0` at this process's `time_here`.
void record_clock(uint64_t time_here, uint64_t time_on_rank_0);

// Writes this thread's stack as it is now, and returns its id. It is safe in a signal handler.
// With a handler's `context`, the stack starts at the instruction that was interrupted.
uint32_t record_stack(void* context);

// A fatal signal's handler calls this first. If the thread has faulted while its stack was being
// taken, that stack ends there, and this does not return.
void stop_unwinding(void);

// Whether a SIGBUS at this address comes from the record's file: it was truncated, or a copy-on-write
// file system is full. Recording has then stopped, and the handler may return.
bool record_has_faulted(const void* address);

// Holds a failing process for a moment, so that `debug` reads every rank's record and ends the job
// before the launcher reports it. It is safe in a signal handler.
void record_hold_for_reader(void);

// The definition of `name` that the program would have called without this library, or NULL.
void* next_symbol(const char* name);

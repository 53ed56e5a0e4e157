// A call to MPI while it is recorded. A wrapper begins it, adds what it sets out to do, forwards it to
// MPI, and ends it with MPI's result.
#pragma once
#include "communicators.h"
#include "datatypes.h"

enum operation_kind { OPERATION_SEND, OPERATION_RECEIVE, OPERATION_PROBE, OTHER_OPERATION };

// What a request stands for, or what a blocking call does.
struct operation {
    enum operation_kind kind;
    // It is 0 while a persistent request is inactive, and once the operation's end is in the record.
    uint64_t id;
    // Its place among the pending operations, or NO_SLOT.
    uint32_t slot;
    bool is_persistent;
    struct checksum checksum;
    // The number of the MPI_Start that made a persistent request active.
    uint64_t started_by;
    // These three are for a send, a receive or a probe.
    struct message_entry message;
    const struct group* peers;
    const struct datatype* type;
};

struct mpi_call {
    struct call call;
    // It is false inside another recorded call, and then only end_call may be used.
    bool is_recorded;
    uint64_t bytes;
    // Where a non-blocking call will put its handle, and what that will stand for.
    MPI_Request* request;
    struct operation operation;
    // The message to count if the call succeeds. Its peer is PEER_NONE if there is none.
    struct message_entry sent;
    uint64_t sent_bytes;
    // Where a blocking receive or probe will put its status.
    MPI_Status *status, own_status;
    // The communicator whose count of collectives includes this call, or 0.
    MPI_Comm counted_on;
};

// Whether MPI_Init has returned and MPI_Finalize has not begun, so that we may ask MPI questions.
extern atomic_bool is_mpi_running;

// Begins the call, and returns whether it is recorded. It must be used in the exported function itself.
#define BEGIN(call, name)                                                                     \
    ({                                                                                        \
        static struct function function = {"MPI_" #name, LAYER_MPI, 0};                       \
        begin_call(call, &function, __builtin_return_address(0), __builtin_frame_address(0)); \
    })
bool begin_call(struct mpi_call* call, struct function* function, void* return_address, void* frame);

// These return `result`. The second is for a poll that found nothing.
int end_call(struct mpi_call* call, int result);
int end_idle_call(struct mpi_call* call, int result);

// Defines a wrapper that needs nothing more. `describe` is a statement that adds actions to `call`.
#define WRAP(name, parameters, arguments, describe) WRAP_AS(name, name, parameters, arguments, describe)
#define WRAP_AS(name, recorded_name, parameters, arguments, describe) \
    DEFINE(name, UNPACK parameters) {                                 \
        struct mpi_call call[1];                                      \
        if (BEGIN(call, recorded_name)) describe;                     \
        return end_call(call, FORWARD(name, UNPACK arguments));       \
    }
#define UNPACK(...) __VA_ARGS__

// Records it if `pointer`, which the standard calls `name`, is null. Returns whether it can be used.
bool require_pointer(struct mpi_call* call, const void* pointer, const char* name);

// The program's status, or `own` if the program ignores it.
MPI_Status* status_or(struct mpi_call* call, MPI_Status* status, MPI_Status* own);

// Whether the call did its work, even if it then found a message too long for its buffer.
bool took_effect(int result);

// ---- errors.c ----

// Has MPI tell us of each fatal error before it ends the job.
void catch_fatal_errors(void);

// Records an error that MPI has returned to the program.
void record_returned_error(int code, uint32_t stack);

// While it is on, this thread's errors are our own questions', and are neither recorded nor fatal.
void ignore_errors(bool should_ignore);

// ---- clock.c ----

// Call the first before MPI starts, and the second as soon as it has.
void announce_process(void);
void synchronize_clocks(int rank, int size);

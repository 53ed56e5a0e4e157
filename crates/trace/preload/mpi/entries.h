// What the MPI wrappers write into the record. src/record/mpi/entries.rs has the same structs.
#pragma once
#include "../record.h"

enum {
    // Actions.
    ENTRY_MPI_INIT = MPI_ENTRIES,
    ENTRY_MPI_FINALIZE,
    ENTRY_MPI_SEND,           // struct message_entry
    ENTRY_MPI_RECEIVE,        // struct message_entry
    ENTRY_MPI_PROBE,          // struct message_entry
    ENTRY_MPI_COLLECTIVE,     // struct collective_entry, and then its struct block_entry
    ENTRY_MPI_WAIT_ALL,
    ENTRY_MPI_WAIT_ANY,
    ENTRY_MPI_COMPLETE,       // struct completion_entry
    ENTRY_MPI_CANCEL,         // The request's id.
    ENTRY_MPI_FREE,           // The request's id.
    ENTRY_MPI_NULL_ARGUMENT,  // The argument's name.
    ENTRY_MPI_OTHER,          // The call also waits for something that is not followed.
    ENTRY_MPI_FAILED,         // MPI refused the call, so its earlier actions never happened.
    // Definitions.
    ENTRY_MPI_GPU_SUPPORT,    // enum answer
    ENTRY_MPI_COMMUNICATOR,   // struct communicator_entry, and then its struct rank_run
    ENTRY_MPI_DATATYPE,       // struct datatype_entry, its struct stripes, and its parts or its name
    // Incidents.
    ENTRY_MPI_ABORT,          // The error code.
    ENTRY_MPI_ERROR,          // struct error_entry
};

enum { INVALID_COMMUNICATOR, WORLD_COMMUNICATOR, UNFOLLOWED_COMMUNICATOR };
enum { INVALID_DATATYPE, UNKNOWN_DATATYPE };

enum memory { MEMORY_HOST, MEMORY_DEVICE, MEMORY_IN_PLACE, MEMORY_IGNORED };
struct buffer_entry {
    uint64_t address;
    int64_t count;
    uint32_t datatype, memory;
};

enum { PEER_UNKNOWN = -1, PEER_ANY = -2, PEER_NULL = -3, PEER_ROOT = -4, PEER_INVALID = -5, PEER_NONE = -6 };
struct peer_entry {
    int32_t given;
    // A rank of MPI_COMM_WORLD, or one of the constants above.
    int32_t world;
};

enum tag_kind { TAG_VALUE, TAG_ANY, TAG_INVALID };
enum send_mode { SEND_STANDARD, SEND_BUFFERED, SEND_SYNCHRONOUS, SEND_READY };
struct message_entry {
    struct buffer_entry buffer;
    // Requests are numbered from 1, and a blocking call has 0.
    uint64_t communicator, request;
    struct peer_entry peer;
    int32_t tag;
    uint16_t tag_kind, mode;
};

struct completion_entry {
    uint64_t request, bytes;
    // A rank of MPI_COMM_WORLD, or a negative number if no message is known to have matched.
    int32_t source;
    uint32_t tag, is_cancelled, is_buffer_changed;
};

enum collective_kind {
    BARRIER, BCAST, GATHER, SCATTER, ALLGATHER, ALLTOALL, REDUCE, ALLREDUCE, REDUCE_SCATTER, SCAN, EXSCAN,
    NEIGHBOR, OTHER_COLLECTIVE,
};
// MPI's own reductions follow these, in the order of `reduction_of` in collectives.c.
enum { NO_REDUCTION, INVALID_REDUCTION, USER_REDUCTION, PREDEFINED_REDUCTIONS };
struct collective_entry {
    uint64_t communicator, sequence, request;
    struct buffer_entry send, receive;
    struct peer_entry root;
    uint16_t kind, reduction, send_blocks, receive_blocks;
};

// So many elements of a datatype: one rank's share in a collective, or a part of a derived datatype.
struct block_entry {
    int64_t count;
    uint64_t datatype;
};

enum answer { ANSWER_UNKNOWN, ANSWER_NO, ANSWER_YES };

// The ranks first, first + stride, and so on, of MPI_COMM_WORLD.
struct rank_run {
    int32_t first, stride, count;
};

struct communicator_entry {
    uint64_t id;
    // Only an intercommunicator has remote runs.
    uint32_t local_runs, remote_runs;
};

// `count` blocks of `bytes`, which start `stride` apart.
struct stripes {
    int64_t offset, bytes, stride, count;
};

enum signature { SIGNATURE_UNKNOWN, SIGNATURE_NAMED, SIGNATURE_DERIVED };
struct datatype_entry {
    uint32_t id;
    uint16_t signature, stripe_count;
    int64_t size, extent, true_lower_bound, true_extent;
};

struct error_entry {
    uint32_t stack, is_fatal;
    char class_name[40], text[512];
};

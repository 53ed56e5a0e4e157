// Adds collectives to a call.
#pragma once
#include "calls.h"

// The arguments that describe one side of a collective. A `v` form has counts, and a `w` form types too.
struct side {
    const void* buffer;
    int64_t count;
    MPI_Datatype type;
    // The standard's name for the counts, if there are any, and the size of each.
    const char* counts_name;
    size_t count_bytes;
    const void* counts;
    const MPI_Datatype* types;
    bool has_types;
};

// A collective's arguments as the program gave them, including those that MPI ignores on this rank.
struct collective {
    enum collective_kind kind;
    MPI_Comm comm;
    struct side send, receive;
    int root;
    MPI_Op op;
};

// These return the communicator as it was before the call.
struct communicator add_collective(struct mpi_call* call, const struct collective* collective);
struct communicator start_collective(struct mpi_call* call, const struct collective* collective,
                                     MPI_Request* request);

// Adds the call as the first collective of a communicator that has no handle yet.
void add_first_collective(struct mpi_call* call, struct communicator* communicator);

// One that moves none of the program's data, such as MPI_Comm_split.
#define WITHOUT_DATA(which, handle) (&(struct collective){.kind = which, .comm = handle})

// Adds point-to-point messages to a call.
#pragma once
#include "calls.h"

// The arguments that describe one side of a message.
struct message {
    const void* buffer;
    int64_t count;
    MPI_Datatype type;
    int peer, tag;
    MPI_Comm comm;
};

// MPI_TAG_UB, once MPI has started.
extern int max_tag;

void add_send(struct mpi_call* call, struct message message, enum send_mode mode);

// `*status` becomes a status of our own if the program ignores it.
void add_receive(struct mpi_call* call, struct message message, MPI_Status** status);

void start_send(struct mpi_call* call, struct message message, enum send_mode mode, MPI_Request* request);
void start_receive(struct mpi_call* call, struct message message, MPI_Request* request);

// Counts a message that MPI has accepted.
void count_send(const struct message_entry* message, uint64_t bytes);

// These make persistent requests, whose messages MPI_Start adds.
void prepare_send(struct mpi_call* call, struct message message, enum send_mode mode, MPI_Request* request);
void prepare_receive(struct mpi_call* call, struct message message, MPI_Request* request);

// The receive of a message that a matched probe has found.
struct message matched_message(struct mpi_call* call, void* buffer, int64_t count, MPI_Datatype type,
                               const MPI_Message* handle);

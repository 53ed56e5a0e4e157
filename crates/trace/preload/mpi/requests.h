// The operations that the program has started, found by the handles of their requests.
#pragma once
#include "calls.h"

struct request {
    struct operation operation;
    MPI_Request handle;
    // Where MPI put the handle. The program may have copied it since.
    const MPI_Request* variable;
    // MPI gives one handle to all the sends that it finishes at once, so each handle has a list.
    struct request* older;
    // Whether take_request had to choose among several.
    bool is_guess;
};

// Says that the call is a non-blocking one. Returns the id for its operation.
uint64_t expect_request(struct mpi_call* call, MPI_Request* request);
uint64_t new_request_id(void);

// Keeps the call's operation under the handle that MPI has returned.
void add_request(struct mpi_call* call);

// Takes the request that `variable` holds out of the table, or returns NULL if it is unknown. Do so before
// a call that may free it, since another thread may be given the same handle before that call returns.
struct request* take_request(const MPI_Request* variable);
void put_back_request(struct request* request);

// Records the end of a request that was taken, and frees it unless it is persistent. `status` may be NULL.
void finish_request(struct mpi_call* call, struct request* request, const MPI_Status* status);

// Records the end of an operation, and returns the bytes that it received. `status` may be NULL.
uint64_t complete_operation(struct mpi_call* call, struct operation* operation, const MPI_Status* status);

// Removes it from the pending operations, and makes it inactive.
void release_operation(struct operation* operation);

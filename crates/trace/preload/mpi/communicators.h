// The communicators that the program has, with ids that are the same on all their members.
#pragma once
#include "entries.h"
#include "library.h"

// Ranks of MPI_COMM_WORLD in some order. It is never freed, so a request may outlive its communicator.
struct group;

struct communicator {
    uint64_t id;
    // How many collectives this rank has started on it.
    uint64_t sequence;
    // The peers are the local group again, except in an intercommunicator. Both are NULL if the
    // communicator is invalid or not followed.
    const struct group *local, *peers;
    int rank, peer_count;
    bool is_inter;
};

void add_predefined_communicators(void);

// What is known of any handle, even an invalid one. It asks MPI nothing.
struct communicator communicator_of(MPI_Comm handle);

// The same, and adds `started` to its count of collectives afterwards.
struct communicator count_collective(MPI_Comm handle, int started);

// What the program means by `rank`, as a source or a destination.
struct peer_entry peer_of(const struct group* peers, int rank);

// The groups of a new communicator, or of one that is to be made from a group. Its id is still to be chosen.
// It is not followed if it has processes of another job.
struct communicator inspect_communicator(MPI_Comm handle);
struct communicator communicator_of_group(MPI_Group handle);

// An id for a communicator with these groups, which is the same whichever of them is the local one.
// `origin` tells it from the others with the same groups, and all its members must agree on it.
uint64_t communicator_id(const struct communicator* communicator, uint64_t origin);

// Writes its id and its members to the record.
void define_communicator(const struct communicator* communicator);

// Says what a handle stands for from now on.
void set_communicator(MPI_Comm handle, struct communicator communicator);

// Makes a handle invalid, unless another thread has been given it since it had this id.
void forget_communicator(MPI_Comm handle, uint64_t id);

#define INVALID ((struct communicator){.id = INVALID_COMMUNICATOR})
#define UNFOLLOWED ((struct communicator){.id = UNFOLLOWED_COMMUNICATOR})

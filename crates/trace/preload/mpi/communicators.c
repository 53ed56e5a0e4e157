#include "communicators.h"

#include <stdlib.h>

#include "calls.h"
#include "table.h"

// Past this much memory for groups, a communicator with a new group is not followed.
enum { MAX_GROUP_BYTES = 4 << 20 };

struct group {
    uint64_t hash;
    int size, run_count;
    // `start` is the rank in the group of the run's first member.
    struct {
        int start;
        struct rank_run ranks;
    } runs[];
};

static struct table groups_by_hash, communicators;
static size_t group_bytes;

// The group of these ranks of MPI_COMM_WORLD. Equal groups share their memory.
static const struct group* intern_group(const int* ranks, int size) {
    struct group* group = malloc(sizeof *group + (size + 1) / 2 * sizeof *group->runs);
    if (!group) return NULL;
    *group = (struct group){.hash = hash_bytes(size, ranks, size * sizeof *ranks), .size = size};
    for (int start = 0, end; start < size; start = end) {
        int stride = start + 1 < size ? ranks[start + 1] - ranks[start] : 1;
        for (end = start + 1; end < size && ranks[end] - ranks[end - 1] == stride;) end++;
        group->runs[group->run_count].start = start;
        group->runs[group->run_count++].ranks = (struct rank_run){ranks[start], stride, end - start};
    }
    size_t bytes = sizeof *group + group->run_count * sizeof *group->runs;
    group = realloc(group, bytes) ?: group;

    lock_tables();
    struct group* known = table_get(&groups_by_hash, group->hash);
    if (!known && group_bytes + bytes <= MAX_GROUP_BYTES && table_set(&groups_by_hash, group->hash, group)) {
        group_bytes += bytes;
        known = group;
    }
    unlock_tables();
    if (known != group) free(group);
    if (!known) record_dropped_definition();
    return known;
}

// Takes MPI_GROUP_NULL to mean all ranks, since translating them takes Open MPI 4 quadratic time.
static const struct group* translate_group(MPI_Group handle, int size) {
    int* ranks = size > 0 ? malloc(2 * sizeof *ranks * size) : NULL;
    if (!ranks) return NULL;
    int* in_world = ranks + size;
    for (int rank = 0; rank < size; rank++) ranks[rank] = in_world[rank] = rank;
    if (handle != MPI_GROUP_NULL) {
        MPI_Group world;
        INNER(Comm_group)(MPI_COMM_WORLD, &world);
        INNER(Group_translate_ranks)(handle, size, ranks, world, in_world);
        INNER(Group_free)(&world);
    }
    bool is_in_world = true;
    for (int rank = 0; rank < size; rank++) is_in_world &= in_world[rank] != MPI_UNDEFINED;
    const struct group* group = is_in_world ? intern_group(in_world, size) : NULL;
    free(ranks);
    return group;
}

static const struct group* group_of(MPI_Group handle) {
    int size = 0;
    if (handle && handle != MPI_GROUP_NULL) INNER(Group_size)(handle, &size);
    return translate_group(handle, size);
}

static const struct group* members_of(MPI_Comm handle, int (*get_group)(MPI_Comm, MPI_Group*)) {
    MPI_Group members;
    get_group(handle, &members);
    const struct group* group = group_of(members);
    INNER(Group_free)(&members);
    return group;
}

struct peer_entry peer_of(const struct group* peers, int rank) {
    if (rank == MPI_ANY_SOURCE) return (struct peer_entry){rank, PEER_ANY};
    if (rank == MPI_PROC_NULL) return (struct peer_entry){rank, PEER_NULL};
    if (rank < 0 || (peers && rank >= peers->size)) return (struct peer_entry){rank, PEER_INVALID};
    if (!peers) return (struct peer_entry){rank, PEER_UNKNOWN};
    int low = 0, high = peers->run_count;
    while (high - low > 1) {
        int middle = (low + high) / 2;
        if (peers->runs[middle].start <= rank) low = middle;
        else high = middle;
    }
    struct rank_run run = peers->runs[low].ranks;
    return (struct peer_entry){rank, run.first + (rank - peers->runs[low].start) * run.stride};
}

struct communicator inspect_communicator(MPI_Comm handle) {
    struct communicator found = UNFOLLOWED;
    int is_inter;
    INNER(Comm_test_inter)(handle, &is_inter);
    INNER(Comm_rank)(handle, &found.rank);
    found.is_inter = is_inter;
    found.local = members_of(handle, INNER(Comm_group));
    found.peers = is_inter ? members_of(handle, INNER(Comm_remote_group)) : found.local;
    if (!found.local || !found.peers) return UNFOLLOWED;
    found.peer_count = found.peers->size;
    return found;
}

struct communicator communicator_of_group(MPI_Group handle) {
    struct communicator found = UNFOLLOWED;
    ignore_errors(true);
    found.local = found.peers = group_of(handle);
    ignore_errors(false);
    if (!found.local) return UNFOLLOWED;
    INNER(Group_rank)(handle, &found.rank);
    found.peer_count = found.peers->size;
    return found.rank == MPI_UNDEFINED ? UNFOLLOWED : found;
}

uint64_t communicator_id(const struct communicator* communicator, uint64_t origin) {
    if (!communicator->local) return UNFOLLOWED_COMMUNICATOR;
    uint64_t groups = communicator->local->hash + communicator->peers->hash;
    // The top bit keeps it apart from the predefined ids.
    return hash_word(origin, groups) | 1ull << 63;
}

void define_communicator(const struct communicator* communicator) {
    const struct group *local = communicator->local, *remote = communicator->peers;
    if (!local) return;
    struct communicator_entry header = {communicator->id, local->run_count, 0};
    if (communicator->is_inter) header.remote_runs = remote->run_count;
    size_t bytes = sizeof header + (header.local_runs + header.remote_runs) * sizeof(struct rank_run);
    struct communicator_entry* entry = malloc(bytes);
    if (!entry) return;
    *entry = header;
    struct rank_run* next = (struct rank_run*)(entry + 1);
    for (uint32_t i = 0; i < header.local_runs; i++) *next++ = local->runs[i].ranks;
    for (uint32_t i = 0; i < header.remote_runs; i++) *next++ = remote->runs[i].ranks;
    record_definition(ENTRY_MPI_COMMUNICATOR, entry, bytes);
    free(entry);
}

void set_communicator(MPI_Comm handle, struct communicator communicator) {
    lock_tables();
    struct communicator* known = table_get(&communicators, KEY(handle));
    if (!known && (known = malloc(sizeof *known)) && !table_set(&communicators, KEY(handle), known)) {
        free(known);
        known = NULL;
    }
    if (known) *known = communicator;
    unlock_tables();
}

void forget_communicator(MPI_Comm handle, uint64_t id) {
    lock_tables();
    struct communicator* known = table_get(&communicators, KEY(handle));
    if (known && known->id == id && known->local) *known = INVALID;
    unlock_tables();
}

void add_predefined_communicators(void) {
    struct communicator world = {.id = WORLD_COMMUNICATOR};
    INNER(Comm_rank)(MPI_COMM_WORLD, &world.rank);
    INNER(Comm_size)(MPI_COMM_WORLD, &world.peer_count);
    world.local = world.peers = translate_group(MPI_GROUP_NULL, world.peer_count);
    define_communicator(&world);
    set_communicator(MPI_COMM_WORLD, world);

    struct communicator self = inspect_communicator(MPI_COMM_SELF);
    self.id = communicator_id(&self, 0);
    define_communicator(&self);
    set_communicator(MPI_COMM_SELF, self);
}

struct communicator count_collective(MPI_Comm handle, int started) {
    if (!is_mpi_running) return UNFOLLOWED;
    lock_tables();
    struct communicator* known = table_get(&communicators, KEY(handle));
    struct communicator found = known ? *known : UNFOLLOWED;
    if (known) known->sequence += started;
    unlock_tables();
    // Another handle may come from an extension of MPI, so only MPI can say that it is invalid.
    return !known && (!handle || handle == MPI_COMM_NULL) ? INVALID : found;
}

struct communicator communicator_of(MPI_Comm handle) { return count_collective(handle, 0); }

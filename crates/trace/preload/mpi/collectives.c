// Works out which of a collective's arguments count on this rank. The others may hold anything, so
// nothing is read through them, and MPI is asked nothing about them.
#include "collectives.h"

#include "requests.h"

// The counts of a `v` or `w` form are recorded for at most so many ranks.
enum { MAX_BLOCKS = 256 };

// How many blocks this rank sends and receives.
enum { IGNORED = -1 };
struct shape {
    int sends, receives;
};
#define NO_DATA ((struct shape){IGNORED, IGNORED})

static bool has_root(enum collective_kind kind) {
    return kind == BCAST || kind == GATHER || kind == SCATTER || kind == REDUCE;
}

static bool is_reduction(enum collective_kind kind) {
    return kind == REDUCE || kind == ALLREDUCE || kind == REDUCE_SCATTER || kind == SCAN || kind == EXSCAN;
}

static uint16_t reduction_of(MPI_Op op) {
    const MPI_Op predefined[] = {
        MPI_SUM, MPI_MAX, MPI_MIN, MPI_PROD, MPI_LAND, MPI_LOR, MPI_LXOR,
        MPI_BAND, MPI_BOR, MPI_BXOR, MPI_MAXLOC, MPI_MINLOC, MPI_REPLACE, MPI_NO_OP,
    };
    for (size_t i = 0; i < sizeof predefined / sizeof *predefined; i++) {
        if (op == predefined[i]) return PREDEFINED_REDUCTIONS + i;
    }
    return !op || op == MPI_OP_NULL ? INVALID_REDUCTION : USER_REDUCTION;
}

static struct shape neighbors_of(MPI_Comm comm, int rank) {
    int topology, sources = 0, destinations = 0, is_weighted;
    INNER(Topo_test)(comm, &topology);
    if (topology == MPI_CART) {
        INNER(Cartdim_get)(comm, &sources);
        destinations = sources *= 2;
    } else if (topology == MPI_GRAPH) {
        INNER(Graph_neighbors_count)(comm, rank, &sources);
        destinations = sources;
    } else if (topology == MPI_DIST_GRAPH) {
        INNER(Dist_graph_neighbors_count)(comm, &sources, &destinations, &is_weighted);
    }
    return (struct shape){destinations ?: IGNORED, sources ?: IGNORED};
}

static struct shape shape_of(const struct collective* collective, const struct communicator* communicator) {
    int all = communicator->peer_count, root = collective->root;
    // Without its members we cannot tell which arguments count.
    if (!communicator->peers) return NO_DATA;
    bool is_root = communicator->is_inter ? root == MPI_ROOT : root == communicator->rank;
    // In an intercommunicator, the root's own group has no other part.
    int each = communicator->is_inter && root < 0 ? IGNORED : 1;
    switch (collective->kind) {
    case BCAST: return is_root ? (struct shape){1, IGNORED} : (struct shape){IGNORED, each};
    case GATHER: return (struct shape){each, is_root ? all : IGNORED};
    case SCATTER: return (struct shape){is_root ? all : IGNORED, each};
    case REDUCE: return (struct shape){each, is_root ? 1 : IGNORED};
    case ALLGATHER: return (struct shape){1, all};
    case ALLTOALL: return (struct shape){all, all};
    case ALLREDUCE:
    case SCAN: return (struct shape){1, 1};
    case EXSCAN: return (struct shape){1, communicator->rank == 0 ? IGNORED : 1};
    // The groups of an intercommunicator may divide the data differently.
    case REDUCE_SCATTER: return communicator->is_inter ? NO_DATA : (struct shape){all, 1};
    case NEIGHBOR: return neighbors_of(collective->comm, communicator->rank);
    default: return NO_DATA;
    }
}

static int64_t count_at(const struct side* side, int index) {
    if (!side->counts) return side->count;
    if (side->count_bytes == sizeof(int)) return ((const int*)side->counts)[index];
    return ((const MPI_Count*)side->counts)[index];
}

struct draft {
    struct collective_entry entry;
    struct block_entry blocks[2 * MAX_BLOCKS];
};

// A side whose count and datatype are not known, or are ignored.
static struct buffer_entry bare_buffer(const void* address) {
    static const struct datatype unknown = {.entry.id = UNKNOWN_DATATYPE};
    return buffer_of(address, 0, &unknown);
}

// Whether the arrays of a `v` or `w` form can be read.
static bool require_arrays(struct mpi_call* call, const struct side* side) {
    if (side->counts_name && !require_pointer(call, side->counts, side->counts_name)) return false;
    return !side->has_types || require_pointer(call, side->types, "the array of datatypes");
}

// The datatype of an empty block may be anything.
static const struct datatype* type_at(const struct side* side, int index) {
    return datatype_of(count_at(side, index) == 0 ? MPI_BYTE : side->types[index]);
}

// Describes a side that has a block for each of `ranks`. Returns how many of `blocks` it has written.
static uint16_t describe_side(struct mpi_call* call, const struct side* side, int ranks, bool is_reduced,
                              struct buffer_entry* buffer, struct block_entry* blocks) {
    if (ranks == IGNORED) {
        *buffer = (struct buffer_entry){.memory = MEMORY_IGNORED};
        return 0;
    }
    if ((side->buffer == MPI_IN_PLACE && !is_reduced) || !require_arrays(call, side)) {
        *buffer = bare_buffer(side->buffer);
        return 0;
    }
    const struct datatype* type = side->has_types ? NULL : datatype_of(side->type);
    bool has_too_many = side->counts && ranks > MAX_BLOCKS;
    *buffer = type && !has_too_many ? buffer_of(side->buffer, side->count, type) : bare_buffer(side->buffer);
    if (!side->counts || has_too_many) return 0;
    for (int i = 0; i < ranks; i++) {
        blocks[i] = (struct block_entry){count_at(side, i), (type ?: type_at(side, i))->entry.id};
    }
    return ranks;
}

// The bytes in a side's blocks from `first` to before `end`.
static uint64_t bytes_in_blocks(const struct side* side, int first, int end) {
    const struct datatype* type = side->has_types ? NULL : datatype_of(side->type);
    if (!side->counts) return bytes_in(side->count, type) * (end - first);
    uint64_t bytes = 0;
    for (int i = first; i < end; i++) bytes += bytes_in(count_at(side, i), type ?: type_at(side, i));
    return bytes;
}

static void count_block(const struct communicator* communicator, int peer, uint64_t bytes) {
    int32_t destination = peer_of(communicator->peers, peer).world;
    bool is_self = !communicator->is_inter && peer == communicator->rank;
    if (bytes > 0 && destination >= 0 && !is_self) record_traffic(destination, bytes);
}

// Returns the bytes that this rank gives to the collective, or else those that it gets. Where each block
// has one plain destination, it also counts them as traffic. A broadcast or a reduction has none: MPI
// passes its data along a tree.
static uint64_t count_bytes(const struct collective* collective, const struct communicator* communicator,
                            struct shape shape) {
    enum collective_kind kind = collective->kind;
    // With MPI_IN_PLACE, what this rank sends is in its receive buffer.
    bool is_in_place = collective->send.buffer == MPI_IN_PLACE && !is_reduction(kind);
    bool is_sent = shape.sends != IGNORED && !is_in_place;
    const struct side* side = is_sent ? &collective->send : &collective->receive;
    int blocks = is_sent ? shape.sends : shape.receives;
    bool lacks_arrays = (side->counts_name && !side->counts) || (side->has_types && !side->types);
    if (blocks == IGNORED || lacks_arrays || (side->buffer == MPI_IN_PLACE && !is_sent)) return 0;

    if (kind == ALLGATHER || (kind == GATHER && shape.sends != IGNORED)) {
        int own = is_in_place && !communicator->is_inter ? communicator->rank : 0;
        uint64_t bytes = bytes_in_blocks(side, own, own + 1);
        if (kind == GATHER) count_block(communicator, collective->root, bytes);
        for (int peer = 0; kind == ALLGATHER && peer < communicator->peer_count; peer++) {
            count_block(communicator, peer, bytes);
        }
        return bytes;
    }
    if (kind == ALLTOALL || (kind == SCATTER && is_sent)) {
        for (int peer = 0; peer < blocks; peer++) {
            count_block(communicator, peer, bytes_in_blocks(side, peer, peer + 1));
        }
    }
    return bytes_in_blocks(side, 0, blocks);
}

static struct peer_entry root_of(const struct collective* collective,
                                 const struct communicator* communicator) {
    if (!has_root(collective->kind)) return (struct peer_entry){0, PEER_NONE};
    int root = collective->root;
    bool may_be_inter = communicator->is_inter || !communicator->peers;
    if (root == MPI_ROOT && may_be_inter) return (struct peer_entry){root, PEER_ROOT};
    if (root < 0 && !(root == MPI_PROC_NULL && may_be_inter)) return (struct peer_entry){root, PEER_INVALID};
    return peer_of(communicator->peers, root);
}

static void add(struct mpi_call* call, const struct collective* collective, struct communicator communicator,
                uint64_t request) {
    struct shape shape = shape_of(collective, &communicator);
    bool is_reduced = is_reduction(collective->kind);

    struct draft draft;
    struct collective_entry* entry = &draft.entry;
    *entry = (struct collective_entry){.communicator = communicator.id,
                                       .sequence = communicator.sequence,
                                       .request = request,
                                       .root = root_of(collective, &communicator),
                                       .kind = collective->kind};
    if (is_reduced && entry->root.world != PEER_NULL) entry->reduction = reduction_of(collective->op);
    struct side receive = collective->receive;
    if (collective->kind == REDUCE_SCATTER && shape.sends != IGNORED) {
        receive.count = count_at(&collective->send, communicator.rank);
    }
    entry->send_blocks =
        describe_side(call, &collective->send, shape.sends, is_reduced, &entry->send, draft.blocks);
    entry->receive_blocks = describe_side(call, &receive, shape.receives, is_reduced, &entry->receive,
                                          draft.blocks + entry->send_blocks);

    size_t bytes = sizeof *entry + (entry->send_blocks + entry->receive_blocks) * sizeof *draft.blocks;
    call_add(&call->call, ENTRY_MPI_COLLECTIVE, &draft, bytes);
    record_on_channel(CHANNEL_COLLECTIVES, communicator.id, 0, 0);
    if (request) {
        uint32_t slot = pending_add(&call->call, ENTRY_MPI_COLLECTIVE, &draft, bytes);
        call->operation = (struct operation){.kind = OTHER_OPERATION, .id = request, .slot = slot};
    }
    call->bytes = count_bytes(collective, &communicator, shape);
}

static struct communicator count_and_add(struct mpi_call* call, const struct collective* collective,
                                         uint64_t request) {
    struct communicator communicator = count_collective(collective->comm, 1);
    call->counted_on = collective->comm;
    add(call, collective, communicator, request);
    return communicator;
}

void add_first_collective(struct mpi_call* call, struct communicator* communicator) {
    add(call, WITHOUT_DATA(OTHER_COLLECTIVE, MPI_COMM_NULL), *communicator, 0);
    communicator->sequence++;
}

struct communicator add_collective(struct mpi_call* call, const struct collective* collective) {
    return count_and_add(call, collective, 0);
}

struct communicator start_collective(struct mpi_call* call, const struct collective* collective,
                                     MPI_Request* request) {
    return count_and_add(call, collective, expect_request(call, request));
}

WRAP(Barrier, (MPI_Comm comm), (comm), add_collective(call, WITHOUT_DATA(BARRIER, comm)))
WRAP(Ibarrier, (MPI_Comm comm, MPI_Request* request), (comm, request),
     start_collective(call, WITHOUT_DATA(BARRIER, comm), request))

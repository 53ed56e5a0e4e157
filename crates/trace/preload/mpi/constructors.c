// The calls that make and free communicators.
//
// A new communicator's id is a hash of its members, of its parent's id and of the call's place among the
// parent's collectives. So all members arrive at the same id without a message.
#include "collectives.h"
#include "table.h"

// For the calls that have no parent in common: how often each set of members has been given to them.
static struct table uses;

static uint64_t next_use(uint64_t key) {
    lock_tables();
    uintptr_t count = (uintptr_t)table_get(&uses, key) + 1;
    table_set(&uses, key, (void*)count);
    unlock_tables();
    return hash_word(key, count);
}

static struct communicator add_constructor(struct mpi_call* call, MPI_Comm parent, const MPI_Comm* made) {
    if (!call->is_recorded) return UNFOLLOWED;
    struct communicator known = add_collective(call, WITHOUT_DATA(OTHER_COLLECTIVE, parent));
    require_pointer(call, made, "newcomm");
    return known;
}

static void add_communicator(MPI_Comm handle, struct communicator made, uint64_t origin) {
    made.id = communicator_id(&made, origin);
    made.sequence = 0;
    define_communicator(&made);
    set_communicator(handle, made);
}

static uint64_t origin_in(struct communicator parent) { return hash_word(parent.id, parent.sequence); }

static int end_constructor(struct mpi_call* call, int result, struct communicator parent,
                           const MPI_Comm* made) {
    if (result == MPI_SUCCESS && *made != MPI_COMM_NULL) {
        add_communicator(*made, parent.local ? inspect_communicator(*made) : UNFOLLOWED, origin_in(parent));
    }
    return end_call(call, result);
}

// A duplicate has its parent's groups. That of MPI_Comm_idup may not be asked for them yet.
static int end_duplicate(struct mpi_call* call, int result, struct communicator parent,
                         const MPI_Comm* made) {
    if (result == MPI_SUCCESS) add_communicator(*made, parent, origin_in(parent));
    return end_call(call, result);
}

// The parameters have `MPI_Comm comm` and `MPI_Comm* made` among them.
#define CONSTRUCTOR(name, end, parameters, arguments)                     \
    DEFINE(name, UNPACK parameters) {                                     \
        struct mpi_call call;                                             \
        BEGIN(&call, name);                                               \
        struct communicator parent = add_constructor(&call, comm, made);  \
        return end(&call, FORWARD(name, UNPACK arguments), parent, made); \
    }
#define DERIVED(name, parameters, arguments)                                               \
    CONSTRUCTOR(name, end_constructor, (MPI_Comm comm, UNPACK parameters, MPI_Comm* made), \
                (comm, UNPACK arguments, made))

CONSTRUCTOR(Comm_dup, end_duplicate, (MPI_Comm comm, MPI_Comm* made), (comm, made))
CONSTRUCTOR(Comm_dup_with_info, end_duplicate, (MPI_Comm comm, MPI_Info info, MPI_Comm* made),
            (comm, info, made))
DERIVED(Comm_split, (int color, int key), (color, key))
DERIVED(Comm_split_type, (int type, int key, MPI_Info info), (type, key, info))
DERIVED(Comm_create, (MPI_Group group), (group))
DERIVED(Intercomm_merge, (int is_high), (is_high))
DERIVED(Cart_create, (int count, const int sizes[], const int periods[], int reorder),
        (count, sizes, periods, reorder))
DERIVED(Cart_sub, (const int kept[]), (kept))
DERIVED(Graph_create, (int count, const int index[], const int edges[], int reorder),
        (count, index, edges, reorder))
DERIVED(Dist_graph_create,
        (int count, const int sources[], const int degrees[], const int destinations[], const int weights[],
         MPI_Info info, int reorder),
        (count, sources, degrees, destinations, weights, info, reorder))
DERIVED(Dist_graph_create_adjacent,
        (int in_degree, const int sources[], const int in_weights[], int out_degree, const int destinations[],
         const int out_weights[], MPI_Info info, int reorder),
        (in_degree, sources, in_weights, out_degree, destinations, out_weights, info, reorder))

#define NONBLOCKING_DUPLICATE(name, parameters, arguments)                                         \
    DEFINE(name, UNPACK parameters, MPI_Comm* made, MPI_Request* request) {                        \
        struct mpi_call call;                                                                      \
        struct communicator parent = UNFOLLOWED;                                                   \
        if (BEGIN(&call, name)) {                                                                  \
            parent = start_collective(&call, WITHOUT_DATA(OTHER_COLLECTIVE, comm), request);       \
        }                                                                                          \
        return end_duplicate(&call, FORWARD(name, UNPACK arguments, made, request), parent, made); \
    }
NONBLOCKING_DUPLICATE(Comm_idup, (MPI_Comm comm), (comm))
#ifdef HAS_MPI_4_CALLS
NONBLOCKING_DUPLICATE(Comm_idup_with_info, (MPI_Comm comm, MPI_Info info), (comm, info))
#endif

// Only the group's members call it, so it counts as the first collective of the new communicator.
DEFINE(Comm_create_group, MPI_Comm comm, MPI_Group group, int tag, MPI_Comm* made) {
    struct mpi_call call;
    struct communicator child = UNFOLLOWED;
    if (BEGIN(&call, Comm_create_group)) {
        struct communicator parent = communicator_of(comm);
        if (parent.local) child = communicator_of_group(group);
        if (child.local) {
            child.id = communicator_id(&child, next_use(communicator_id(&child, hash_word(parent.id, ~tag))));
            define_communicator(&child);
            add_first_collective(&call, &child);
        }
        require_pointer(&call, made, "newcomm");
    }
    int result = FORWARD(Comm_create_group, comm, group, tag, made);
    if (result == MPI_SUCCESS && *made != MPI_COMM_NULL) set_communicator(*made, child);
    return end_call(&call, result);
}

// Each group calls it on its own communicator.
DEFINE(Intercomm_create, MPI_Comm local, int leader, MPI_Comm bridge, int remote_leader, int tag,
       MPI_Comm* made) {
    struct mpi_call call;
    BEGIN(&call, Intercomm_create);
    add_constructor(&call, local, made);
    int result = FORWARD(Intercomm_create, local, leader, bridge, remote_leader, tag, made);
    if (result == MPI_SUCCESS) {
        bool is_followed = call.is_recorded && communicator_of(MPI_COMM_WORLD).local;
        struct communicator child = is_followed ? inspect_communicator(*made) : UNFOLLOWED;
        add_communicator(*made, child, next_use(communicator_id(&child, 0)));
    }
    return end_call(&call, result);
}

// It is not recorded as a call: it waits for no other rank, and so the calls that an attribute's delete
// function makes inside it are recorded.
DEFINE(Comm_free, MPI_Comm* comm) {
    MPI_Comm handle = comm ? *comm : 0;
    struct communicator freed = communicator_of(handle);
    int result = FORWARD(Comm_free, comm);
    if (result == MPI_SUCCESS) forget_communicator(handle, freed.id);
    return result;
}

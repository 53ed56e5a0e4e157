// MPI_Init and MPI_Finalize.
#include <stdlib.h>
#include <string.h>

#include "messages.h"

static enum answer ask(const char* query_name) {
    int (*query)(void) = next_symbol(query_name);
    return !query ? ANSWER_UNKNOWN : query() ? ANSWER_YES : ANSWER_NO;
}

// What MPI says of its support for the GPUs that this program uses.
static enum answer gpu_support(const char* version) {
    const char* cray_switch = getenv("MPICH_GPU_SUPPORT_ENABLED");
    if (strstr(version, "CRAY MPICH") && (!cray_switch || atoi(cray_switch) == 0)) return ANSWER_NO;
    enum answer cuda = ask("MPIX_Query_cuda_support");
    enum answer rocm = ask("MPIX_Query_rocm_support") ?: ask("MPIX_Query_hip_support");
    return rocm == ANSWER_YES || next_symbol("hipMalloc") ? rocm : cuda;
}

static void record_world(void) {
    int rank, size, level, length;
    INNER(Comm_rank)(MPI_COMM_WORLD, &rank);
    INNER(Comm_size)(MPI_COMM_WORLD, &size);
    INNER(Query_thread)(&level);
    static char version[MPI_MAX_LIBRARY_VERSION_STRING];
    INNER(Get_library_version)(version, &length);
    version[strcspn(version, "\n")] = 0;
    record_rank(rank, size, level - MPI_THREAD_SINGLE, version);
    uint32_t answer = gpu_support(version);
    record_definition(ENTRY_MPI_GPU_SUPPORT, &answer, sizeof answer);
    int *tag_bound, is_set;
    INNER(Comm_get_attr)(MPI_COMM_WORLD, MPI_TAG_UB, &tag_bound, &is_set);
    if (is_set) max_tag = *tag_bound;
    add_predefined_communicators();
    synchronize_clocks(rank, size);
}

// MPI_Finalize first deletes the attributes of MPI_COMM_SELF, and libraries use that to make their last
// calls. So that those are recorded, the record's MPI_Finalize begins only when our own attribute is
// deleted. It was set first, and so goes last.
static _Thread_local struct finalize {
    struct mpi_call call;
    void *return_address, *frame;
    bool has_begun;
}* finalize;

static void begin_finalize(void) {
    static struct function function = {"MPI_Finalize", LAYER_MPI, 0};
    finalize->has_begun = true;
    if (!begin_call(&finalize->call, &function, finalize->return_address, finalize->frame)) return;
    call_add(&finalize->call.call, ENTRY_MPI_FINALIZE, NULL, 0);
    if (is_mpi_running) record_phase(PHASE_FINALIZING);
    is_mpi_running = false;
}

static int on_last_attribute(MPI_Comm comm, int key, void* value, void* state) {
    (void)comm, (void)key, (void)value, (void)state;
    if (finalize && !finalize->has_begun) begin_finalize();
    return MPI_SUCCESS;
}

static int never_copy(MPI_Comm comm, int key, void* state, void* value, void* copy, int* is_copied) {
    (void)comm, (void)key, (void)state, (void)value, (void)copy;
    *is_copied = 0;
    return MPI_SUCCESS;
}

DEFINE(Finalize, void) {
    // Another tool's MPI_Finalize may lead back here.
    if (finalize) return FORWARD(Finalize);
    struct finalize state = {.return_address = __builtin_return_address(0),
                             .frame = __builtin_frame_address(0)};
    finalize = &state;
    if (!is_mpi_running) begin_finalize();
    int result = FORWARD(Finalize);
    if (!state.has_begun) begin_finalize();
    finalize = NULL;
    if (state.call.is_recorded && result == MPI_SUCCESS) record_phase(PHASE_FINALIZED);
    return end_call(&state.call, result);
}

static void add_init(struct mpi_call* call) {
    call_add(&call->call, ENTRY_MPI_INIT, NULL, 0);
    announce_process();
}

static int end_init(struct mpi_call* call, int result) {
    if (!call->is_recorded || result != MPI_SUCCESS) return end_call(call, result);
    MPI_Comm parent;
    INNER(Comm_get_parent)(&parent);
    // A spawned job has its own MPI_COMM_WORLD, whose ranks would be taken for those of the first.
    if (parent == MPI_COMM_NULL) record_world();
    else record_unfollowed(&call->call, "dynamic processes");
    int key;
    INNER(Comm_create_keyval)(never_copy, on_last_attribute, &key, NULL);
    INNER(Comm_set_attr)(MPI_COMM_SELF, key, NULL);
    INNER(Comm_free_keyval)(&key);
    catch_fatal_errors();
    is_mpi_running = true;
    record_phase(PHASE_INITIALIZED);
    return end_call(call, result);
}

DEFINE(Init, int* argc, char*** argv) {
    struct mpi_call call;
    if (BEGIN(&call, Init)) add_init(&call);
    return end_init(&call, FORWARD(Init, argc, argv));
}

DEFINE(Init_thread, int* argc, char*** argv, int required, int* provided) {
    struct mpi_call call;
    if (BEGIN(&call, Init_thread)) add_init(&call);
    return end_init(&call, FORWARD(Init_thread, argc, argv, required, provided));
}

// These are too common and too quick to record, but are often the first call of a program that has
// forgotten MPI_Init.
#define QUERY(name)                                             \
    DEFINE(name, MPI_Comm comm, int* answer) {                  \
        if (is_mpi_running) return FORWARD(name, comm, answer); \
        struct mpi_call call;                                   \
        BEGIN(&call, name);                                     \
        return end_call(&call, FORWARD(name, comm, answer));    \
    }
QUERY(Comm_rank)
QUERY(Comm_size)

// What all the wrappers do before and after their call to MPI.
#include "calls.h"

#include <string.h>

#include "messages.h"
#include "requests.h"

atomic_bool is_mpi_running;

bool begin_call(struct mpi_call* call, struct function* function, void* return_address, void* frame) {
    call->bytes = 0;
    call->request = NULL;
    call->sent.peer.world = PEER_NONE;
    call->status = NULL;
    call->counted_on = 0;
    call->operation.slot = NO_SLOT;
    return call->is_recorded = call_begin(&call->call, function, return_address, frame);
}

bool require_pointer(struct mpi_call* call, const void* pointer, const char* name) {
    if (!pointer) call_add(&call->call, ENTRY_MPI_NULL_ARGUMENT, name, strlen(name));
    return pointer != NULL;
}

MPI_Status* status_or(struct mpi_call* call, MPI_Status* status, MPI_Status* own) {
    if (status == MPI_STATUS_IGNORE) return own;
    require_pointer(call, status, "status");
    return status;
}

bool took_effect(int result) {
    if (result == MPI_SUCCESS) return true;
    int class = MPI_ERR_UNKNOWN;
    INNER(Error_class)(result, &class);
    return class == MPI_ERR_TRUNCATE || class == MPI_ERR_IN_STATUS;
}

static void undo(struct mpi_call* call) {
    call_add(&call->call, ENTRY_MPI_FAILED, NULL, 0);
    call->bytes = 0;
    release_operation(&call->operation);
    if (call->counted_on) count_collective(call->counted_on, -1);
}

int end_call(struct mpi_call* call, int result) {
    if (!call->is_recorded) return result;
    if (result != MPI_SUCCESS) record_returned_error(result, call->call.stack);
    if (took_effect(result)) {
        count_send(&call->sent, call->sent_bytes);
        if (call->status) call->bytes += complete_operation(call, &call->operation, call->status);
        if (call->request) add_request(call);
    } else {
        undo(call);
    }
    call_end(&call->call, call->bytes);
    return result;
}

int end_idle_call(struct mpi_call* call, int result) {
    if (call->is_recorded) call_end_idle(&call->call);
    return result;
}

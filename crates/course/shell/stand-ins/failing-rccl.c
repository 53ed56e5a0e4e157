// Makes one call to the simulator's RCCL fail. The call whose number, counting from 1, is in
// STAND_IN_FAILING_CALL does nothing, and returns STAND_IN_ERROR.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <rccl/rccl.h>
#include <stdlib.h>

static ncclResult_t planned_error(void) {
    static int calls;
    const char* failing = getenv("STAND_IN_FAILING_CALL");
    return failing && ++calls == atoi(failing) ? atoi(getenv("STAND_IN_ERROR")) : ncclSuccess;
}

// Returns the planned error, or else makes the library's own call.
#define UNLESS_FAILING(name, ...) (planned_error() ?: ((__typeof__(&name))dlsym(RTLD_NEXT, #name))(__VA_ARGS__))

ncclResult_t ncclCommInitAll(ncclComm_t* comms, int size, const int* devices) {
    return UNLESS_FAILING(ncclCommInitAll, comms, size, devices);
}

ncclResult_t ncclGroupStart(void) { return UNLESS_FAILING(ncclGroupStart); }

ncclResult_t ncclGroupEnd(void) { return UNLESS_FAILING(ncclGroupEnd); }

ncclResult_t ncclAllReduce(const void* send, void* receive, size_t count, ncclDataType_t type, ncclRedOp_t op,
                           ncclComm_t comm, hipStream_t stream) {
    return UNLESS_FAILING(ncclAllReduce, send, receive, count, type, op, comm, stream);
}

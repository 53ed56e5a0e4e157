// A stand-in for RCCL, in which a communicator can sum one float, once.
// The id names a file in the current folder. Each member appends its value, and waits for the others'.
#include <errno.h>
#include <fcntl.h>
#include <rccl/rccl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct Member {
    int file, size;
    float* sum;
    struct Member* next_waiting;
};

static int in_group;
static struct Member* waiting;

const char* ncclGetErrorString(ncclResult_t code) {
    return code == ncclSuccess ? "no error" : code == ncclSystemError ? "unhandled system error" : "invalid argument";
}

const char* ncclGetLastError(ncclComm_t comm) { return strerror(errno); }

ncclResult_t ncclGetUniqueId(ncclUniqueId* id) {
    *id = (ncclUniqueId){"rccl-XXXXXX"};
    return close(mkstemp(id->internal)) == 0 ? ncclSuccess : ncclSystemError;
}

ncclResult_t ncclCommInitRank(ncclComm_t* comm, int size, ncclUniqueId id, int rank) {
    int file = open(id.internal, O_RDWR | O_APPEND);
    if (file < 0 || !(*comm = malloc(sizeof **comm))) return ncclSystemError;
    **comm = (struct Member){.file = file, .size = size};
    return ncclSuccess;
}

ncclResult_t ncclCommInitAll(ncclComm_t* comms, int size, const int* devices) {
    ncclUniqueId id;
    ncclResult_t code = ncclGetUniqueId(&id);
    for (int rank = 0; rank < size && code == ncclSuccess; rank++) code = ncclCommInitRank(&comms[rank], size, id, rank);
    return code;
}

ncclResult_t ncclCommDestroy(ncclComm_t comm) {
    close(comm->file);
    free(comm);
    return ncclSuccess;
}

ncclResult_t ncclGroupStart(void) {
    in_group = 1;
    return ncclSuccess;
}

ncclResult_t ncclGroupEnd(void) {
    for (in_group = 0; waiting; waiting = waiting->next_waiting) {
        *waiting->sum = 0;
        for (int member = 0; member < waiting->size; member++) {
            float value;
            while (pread(waiting->file, &value, sizeof value, member * sizeof value) != sizeof value) usleep(1000);
            *waiting->sum += value;
        }
    }
    return ncclSuccess;
}

ncclResult_t ncclAllReduce(const void* send, void* receive, size_t count, ncclDataType_t type, ncclRedOp_t op,
                           ncclComm_t comm, hipStream_t stream) {
    if (count != 1) return ncclInvalidArgument;
    if (write(comm->file, send, sizeof(float)) != sizeof(float)) return ncclSystemError;
    comm->sum = receive;
    comm->next_waiting = waiting;
    waiting = comm;
    return in_group ? ncclSuccess : ncclGroupEnd();
}

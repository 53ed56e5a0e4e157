// Wrong uses of RCCL: nccl_wrong CASE. It checks the codes, and the test reads the explanations.
#include <cstring>
#include <string>
#include <thread>

#include "checks.h"

#define REFUSED(call, code, warning) CHECK((call) == code && strstr(ncclGetLastError(nullptr), warning))

void arguments() {
    ncclComm_t comm, comms[2];
    ncclUniqueId id = {};
    int twice[] = {0, 0}, missing[] = {0, 9}, host = 0;
    REFUSED(ncclGroupEnd(), ncclInvalidUsage, "not in a group call");
    REFUSED(ncclCommInitAll(comms, 2, missing), ncclInvalidArgument, "Invalid device 9 (totalnDev=3)");
    CHECK(ncclCommInitAll(comms, 2, twice) == ncclInvalidUsage);
    REFUSED(ncclCommInitRank(&comm, 1, id, 0), ncclSystemError, "not from ncclGetUniqueId");
    OK(ncclGetUniqueId(&id));
    REFUSED(ncclCommInitRank(&comm, 1, id, 1), ncclInvalidArgument, "Invalid rank requested : 1/1");
    OK(ncclCommInitRank(&comm, 1, id, 0));
    REFUSED(ncclCommInitRank(comms, 1, id, 0), ncclRemoteError, "no longer valid");

    Array<> value({1});
    REFUSED(ncclAllReduce(value, value, 1, ncclInt, ncclSum, nullptr, 0), ncclInvalidArgument, "AllReduce : comm argument is NULL");
    REFUSED(ncclAllReduce(value, value, 1, ncclNumTypes, ncclSum, comm, 0), ncclInvalidArgument, "invalid type 12");
    REFUSED(ncclAllReduce(value, value, 1, ncclInt, ncclNumOps, comm, 0), ncclInvalidArgument, "operation 5 unknown");
    REFUSED(ncclSend(value, 1, ncclInt, -1, comm, 0), ncclInvalidArgument, "Send : invalid root -1");
    REFUSED(ncclSend(value, 1, ncclInt, 0, comm, 0), ncclInvalidUsage, "send to self without a matching recv");
    setenv("NCCL_CHECK_POINTERS", "1", 1);
    REFUSED(ncclBcast(&host, 1, ncclInt, 0, comm, 0), ncclInvalidArgument, "is not a valid pointer");
    OK(ncclGroupStart());
    CHECK(ncclBcast(value, 1, ncclInt, 5, comm, 0) == ncclInvalidArgument && ncclGroupEnd() == ncclInvalidArgument);

    hipStream_t elsewhere;
    OK(hipSetDevice(1) || hipStreamCreate(&elsewhere));
    CHECK(ncclBcast(value, 1, ncclInt, 0, comm, elsewhere) == ncclUnhandledCudaError);
    OK(ncclCommDestroy(comm));
    REFUSED(ncclCommDestroy(comm), ncclInvalidArgument, "has already been destroyed");
}

// With another thread in the process, only the second call makes the mistake certain.
void ungrouped(bool has_other_thread) {
    ncclComm_t comms[2];
    OK(ncclCommInitAll(comms, 2, nullptr));
    if (has_other_thread) std::thread(pause).detach();
    for (int rank = 0; rank <= has_other_thread; rank++) {
        OK(hipSetDevice(rank));
        Array<> value({1});
        ncclResult_t expected = rank == has_other_thread ? ncclInvalidUsage : ncclSuccess;
        CHECK(ncclAllReduce(value, value, 1, ncclInt, ncclSum, comms[rank], 0) == expected);
    }
    if (has_other_thread) CHECK(hipSetDevice(0) == hipSuccess && hipDeviceSynchronize() == hipErrorLaunchFailure);
}

// Each rank queues `calls`, and its device must then fail with `error`.
void fails(int size, hipError_t error, std::function<void(ncclComm_t, int, int*)> calls) {
    in_processes(size, [&](int rank, ncclUniqueId id) {
        ncclComm_t comm;
        OK(hipSetDevice(rank) || ncclCommInitRank(&comm, size, id, rank));
        calls(comm, rank, Array<>(Ints(4)));
        ncclResult_t kept;
        CHECK(hipStreamSynchronize(0) == error);
        CHECK(ncclCommGetAsyncError(comm, &kept) == ncclSuccess && kept != ncclSuccess);
        OK(ncclCommDestroy(comm));
    });
}

// Two ranks join on device 0, after `prepare` has given each its number of ranks.
void joins(ncclResult_t expected, std::function<int(int)> prepare) {
    in_processes(2, [&](int rank, ncclUniqueId id) {
        ncclComm_t comm;
        int size = prepare(rank);
        CHECK(ncclCommInitRank(&comm, size, id, rank) == expected);
    });
}

int main(int, char** argv) {
    std::string name = argv[1];
    auto fails_to_launch = [](int size, auto calls) { fails(size, hipErrorLaunchFailure, calls); };
    if (name == "arguments") arguments();
    if (name == "ungrouped") ungrouped(false);
    if (name == "ungrouped-with-threads") ungrouped(true);
    if (name == "same-gpu") joins(ncclInvalidUsage, [](int) { return 2; });
    if (name == "sizes") joins(ncclInvalidUsage, [](int rank) { return 2 + rank; });
    if (name == "two-hosts") joins(ncclSuccess, [](int rank) { return setenv("NCCL_HOSTID", rank ? "a" : "b", 1), 2; });
    if (name == "counts") {
        fails_to_launch(2, [](ncclComm_t comm, int rank, int* data) {
            OK(ncclAllReduce(data, data, 1 + rank, ncclInt, ncclSum, comm, 0));
        });
    }
    if (name == "sends-first") {
        fails_to_launch(3, [](ncclComm_t comm, int rank, int* data) {
            OK(ncclSend(data, 1, ncclInt, (rank + 1) % 3, comm, 0));
        });
    }
    if (name == "dead-peer") {
        fails_to_launch(2, [](ncclComm_t comm, int rank, int* data) {
            if (rank == 1) _exit(0);
            OK(ncclBcast(data, 1, ncclInt, 0, comm, 0));
        });
    }
    if (name == "host-memory" || name == "too-long") {
        fails(1, hipErrorIllegalAddress, [&](ncclComm_t comm, int, int* data) {
            static int host[5];
            OK(ncclAllReduce(name == "too-long" ? data : host, data, 5, ncclInt, ncclSum, comm, 0));
        });
    }
}

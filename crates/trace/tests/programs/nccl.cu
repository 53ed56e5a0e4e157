// Right and wrong ways to use NCCL or RCCL, on two ranks: `nccl [right] CASE...`.
#include <string>

#include "gpu.h"

#if defined(AS_HIP) && !defined(__HIP_PLATFORM_NVIDIA__)
#include <rccl/rccl.h>
#else
#include <nccl.h>
#endif

constexpr int COUNT = 256;

static float *first, *second;

static ncclComm_t new_communicator(bool does_rank_1_join = true) {
    int rank = 1 - other, devices;
    CHECK(GPU(GetDeviceCount)(&devices));
    CHECK(GPU(SetDevice)(rank % devices));
    // NCCL lets two ranks share a GPU only if it takes them to be on different nodes.
    if (devices == 1) setenv("NCCL_HOSTID", std::to_string(rank).c_str(), 1);
    setenv("NCCL_SOCKET_IFNAME", "lo", 1);
    stream = new_stream(GPU(StreamNonBlocking));
    CHECK(GPU(Malloc)(&first, COUNT * sizeof(float)));
    CHECK(GPU(Malloc)(&second, COUNT * sizeof(float)));

    ncclUniqueId id;
    ncclComm_t communicator = nullptr;
    if (rank == 0) CHECK(ncclGetUniqueId(&id));
    MPI_Bcast(&id, sizeof id, MPI_BYTE, 0, MPI_COMM_WORLD);
    if (rank == 0 || does_rank_1_join) CHECK(ncclCommInitRank(&communicator, 2, id, rank)); // init
    return communicator;
}

#define SUM(array, communicator) CHECK(ncclAllReduce(array, array, COUNT, ncclFloat, ncclSum, communicator, stream))

static void absent() {
    ncclComm_t communicator = new_communicator(is_right);
    MPI_Barrier(MPI_COMM_WORLD); // absent: MPI
    CHECK(ncclCommDestroy(communicator));
}

// Rank 1 leaves out the last sum. Rank 0 waits for it through an event and another stream.
static void skipped() {
    ncclComm_t communicator = new_communicator();
    GPU(Stream_t) later = new_stream(GPU(StreamNonBlocking));
    GPU(Event_t) summed;
    CHECK(GPU(EventCreate)(&summed));
    for (int step = 0; step < (is_right || other == 1 ? 3 : 2); step++) SUM(first, communicator); // skipped
    CHECK(GPU(EventRecord)(summed, stream));
    CHECK(GPU(StreamWaitEvent)(later, summed, 0));
    CHECK(GPU(StreamSynchronize)(later)); // skipped: wait
    MPI_Barrier(MPI_COMM_WORLD); // skipped: MPI
    CHECK(ncclCommDestroy(communicator));
}

// Outside a group, each rank's receive waits behind its send.
static void ungrouped() {
    ncclComm_t communicator = new_communicator();
    if (is_right) CHECK(ncclGroupStart());
    CHECK(ncclSend(first, COUNT, ncclFloat, other, communicator, stream)); // ungrouped
    CHECK(ncclRecv(second, COUNT, ncclFloat, other, communicator, stream));
    if (is_right) CHECK(ncclGroupEnd());
    CHECK(GPU(StreamSynchronize)(stream));
    CHECK(ncclCommDestroy(communicator));
}

// MPI is given a sum that may not be there yet. The sums are over a communicator from a split.
static void unfinished() {
    ncclComm_t whole = new_communicator(), split;
    float *pinned, received[COUNT];
    CHECK(ncclCommSplit(whole, 0, other, &split, nullptr));
    CHECK(ALLOCATE_PINNED(&pinned, sizeof received));
    SUM(pinned, split); // unfinished
    if (is_right) CHECK(GPU(StreamSynchronize)(stream));
    EXCHANGE(pinned, received, COUNT); // unfinished: MPI
    CHECK(GPU(StreamSynchronize)(stream));
    CHECK(ncclCommDestroy(split));
    CHECK(ncclCommDestroy(whole));
}

int main(int argc, char** argv) {
    const Case cases[] = {
        {"absent", absent}, {"skipped", skipped}, {"ungrouped", ungrouped}, {"unfinished", unfinished}};
    run_cases(argc, argv, cases);
}

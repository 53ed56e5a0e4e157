// Right uses of NCCL on three ranks: nccl_right processes|threads|one-thread
#include <cstdint>
#include <string>
#include <thread>

#include "checks.h"

const int SIZE = 3;

// Rank r contributes inputs[r]. `expected` has the sum, product, maximum, minimum and average.
template <class T>
void reductions(ncclComm_t comm, int rank, ncclDataType_t type, std::vector<T> inputs, std::vector<T> expected) {
    Array<T> input({inputs[rank]}), results(std::vector<T>(5));
    for (int op = 0; op < 5; op++) OK(ncclAllReduce(input, results + op, 1, type, ncclRedOp_t(op), comm, 0));
    CHECK(results.read() == expected);
}

void every_type(ncclComm_t comm, int rank) {
    reductions<int8_t>(comm, rank, ncclInt8, {-9, 2, 3}, {-4, -54, 3, -9, -1});
    reductions<uint8_t>(comm, rank, ncclUint8, {200, 2, 60}, {6, 192, 200, 2, 2});
    reductions<int32_t>(comm, rank, ncclInt32, {-90000, 2, 3}, {-89995, -540000, 3, -90000, -29998});
    reductions<uint32_t>(comm, rank, ncclUint32, {3u << 30, 1, 2}, {(3u << 30) + 3, 1u << 31, 3u << 30, 1, (1u << 30) + 1});
    const int64_t big = 1ll << 40;
    reductions<int64_t>(comm, rank, ncclInt64, {-3 * big, 1, -1}, {-3 * big, 3 * big, 1, -3 * big, -big});
    reductions<uint64_t>(comm, rank, ncclUint64, {3ull << 62, 1, 2}, {(3ull << 62) + 3, 1ull << 63, 3ull << 62, 1, (1ull << 62) + 1});
    reductions<float>(comm, rank, ncclFloat, {3, -6, 12}, {9, -216, 12, -6, 3});
    reductions<double>(comm, rank, ncclDouble, {3, -6, 12}, {9, -216, 12, -6, 3});
    // The same values, as the bits of the narrow types.
    reductions<uint16_t>(comm, rank, ncclHalf, {0x4200, 0xC600, 0x4A00}, {0x4880, 0xDAC0, 0x4A00, 0xC600, 0x4200});
    reductions<uint16_t>(comm, rank, ncclBfloat16, {0x4040, 0xC0C0, 0x4140}, {0x4110, 0xC358, 0x4140, 0xC0C0, 0x4040});

    ncclRedOp_t weighted;
    int weight = rank + 1;
    Array<> value({10});
    OK(ncclRedOpCreatePreMulSum(&weighted, &weight, ncclInt, ncclScalarHostImmediate, comm));
    OK(ncclAllReduce(value, value, 1, ncclInt, weighted, comm, 0));
    OK(ncclRedOpDestroy(weighted, comm));
    CHECK(value.read() == Ints{60});
}

void every_collective(ncclComm_t comm, int rank) {
    // Rank r holds 10r, 10r + 1 and 10r + 2.
    const Ints own = {10 * rank, 10 * rank + 1, 10 * rank + 2}, blank = {-1, -1, -1};
    Array<> input(own);
#define GIVES(call, ...)                    \
    do {                                    \
        Array<> output(blank);              \
        OK(call);                           \
        CHECK(output.read() == (__VA_ARGS__)); \
    } while (0)
    GIVES(ncclAllReduce(input, output, 3, ncclInt, ncclSum, comm, 0), Ints{30, 33, 36});
    GIVES(ncclAllReduce(nullptr, nullptr, 0, ncclInt, ncclSum, comm, 0), blank);
    GIVES(ncclReduce(input, rank == 1 ? output.data : nullptr, 3, ncclInt, ncclMax, 1, comm, 0), rank == 1 ? Ints{20, 21, 22} : blank);
    GIVES(ncclReduceScatter(input, output, 1, ncclInt, ncclSum, comm, 0), Ints{30 + 3 * rank, -1, -1});
    GIVES(ncclBroadcast(rank == 2 ? input.data : nullptr, output, 2, ncclInt, 2, comm, 0), Ints{20, 21, -1});
    GIVES(ncclAllGather(input, output, 1, ncclInt, comm, 0), Ints{0, 10, 20});
    GIVES(ncclGather(input + 1, output, 1, ncclInt, 0, comm, 0), rank == 0 ? Ints{1, 11, 21} : blank);
    GIVES(ncclScatter(input, output, 1, ncclInt, 1, comm, 0), Ints{10 + rank, -1, -1});
#ifdef CUDA_NAMES
    GIVES(ncclAlltoAll(input, output, 1, ncclInt, comm, 0), Ints{rank, 10 + rank, 20 + rank});
#else
    GIVES(ncclAllToAll(input, output, 1, ncclInt, comm, 0), Ints{rank, 10 + rank, 20 + rank});
    size_t ones[] = {1, 1, 1}, forwards[] = {0, 1, 2}, backwards[] = {2, 1, 0};
    GIVES(ncclAllToAllv(input, ones, forwards, output, ones, backwards, ncclInt, comm, 0), Ints{20 + rank, 10 + rank, rank});
#endif
    OK(ncclAllGather(input + rank, input, 1, ncclInt, comm, 0));
    CHECK(input.read() == Ints{0, 11, 22});
}

void sends_and_receives(ncclComm_t comm, int rank) {
    // These messages are far longer than a socket's buffer.
    const int count = 1 << 19, next = (rank + 1) % SIZE, previous = (rank + SIZE - 1) % SIZE;
    Array<> own(Ints(count, rank)), from_previous{Ints(count)}, from_self({-1});
    OK(ncclGroupStart());
    OK(ncclSend(own, count, ncclInt, next, comm, 0));
    OK(ncclGroupStart());
    OK(ncclRecv(from_previous, count, ncclInt, previous, comm, 0));
    OK(ncclGroupEnd());
    OK(ncclRecv(from_self, 1, ncclInt, rank, comm, 0));
    OK(ncclSend(own, 1, ncclInt, rank, comm, 0));
    OK(ncclGroupEnd());
    CHECK(from_previous.read() == Ints(count, previous) && from_self.read() == Ints{rank});

    // In a chain each rank waits for the one before, which is no deadlock however long it takes.
    if (rank == 0) usleep(300'000);
    if (rank > 0) OK(ncclRecv(own, 1, ncclInt, previous, comm, 0));
    if (rank < SIZE - 1) OK(ncclSend(own, 1, ncclInt, next, comm, 0));
    OK(ncclAllReduce(own, own, 1, ncclInt, ncclMax, comm, 0));
    CHECK(own.read()[0] == 0);
}

void split(ncclComm_t comm, int rank) {
    ncclComm_t pair;
    OK(ncclCommSplit(comm, rank == 1 ? NCCL_SPLIT_NOCOLOR : 7, -rank, &pair, nullptr));
    CHECK((pair == nullptr) == (rank == 1));
    if (!pair) return;
    int new_rank, new_size, device;
    OK(ncclCommUserRank(pair, &new_rank) || ncclCommCount(pair, &new_size) || ncclCommCuDevice(pair, &device));
    CHECK(new_rank == (rank == 0) && new_size == 2 && device == rank);
    Array<> value({rank});
    OK(ncclBcast(value, 1, ncclInt, 0, pair, 0));
    // Destroying a communicator waits for its operations.
    OK(ncclCommDestroy(pair));
    CHECK(value.read() == Ints{2});
}

void run_rank(ncclComm_t comm, int rank) {
    OK(GPU(SetDevice)(rank));
    every_type(comm, rank);
    every_collective(comm, rank);
    sends_and_receives(comm, rank);
    split(comm, rank);

    void *memory, *handle;
    OK(ncclMemAlloc(&memory, 64) || ncclCommRegister(comm, memory, 64, &handle));
    OK(ncclBcast(memory, 64, ncclChar, 0, comm, 0) || GPU(DeviceSynchronize)());
    OK(ncclCommDeregister(comm, handle) || ncclMemFree(memory));
    ncclResult_t error;
    OK(ncclCommGetAsyncError(comm, &error) || error);
    OK(ncclCommFinalize(comm) || ncclCommDestroy(comm));
}

void one_thread() {
    ncclUniqueId id;
    ncclComm_t comms[SIZE];
    GPU(Stream_t) first[SIZE], second[SIZE];
    std::vector<Array<>> values;
    OK(ncclGetUniqueId(&id));
    // A non-blocking communicator needs no group, as its call returns before the others have joined.
    ncclConfig_t config = NCCL_CONFIG_INITIALIZER;
    config.blocking = 0;
    for (int rank = 0; rank < SIZE; rank++) {
        OK(GPU(SetDevice)(rank));
        CHECK(ncclCommInitRankConfig(&comms[rank], SIZE, id, rank, &config) == ncclInProgress);
        OK(GPU(StreamCreateWithFlags)(&first[rank], GPU(StreamNonBlocking)));
        OK(GPU(StreamCreateWithFlags)(&second[rank], GPU(StreamNonBlocking)));
        values.emplace_back(Ints{rank + 1});
    }
    for (ncclComm_t comm : comms) {
        ncclResult_t state = ncclInProgress;
        while (state == ncclInProgress) OK(ncclCommGetAsyncError(comm, &state) || usleep(100));
        OK(state);
    }
    for (auto streams : {first, second}) {
        OK(ncclGroupStart());
        for (int rank = 0; rank < SIZE; rank++) {
            OK(ncclAllReduce(values[rank], values[rank], 1, ncclInt, ncclSum, comms[rank], streams[rank]));
        }
        OK(ncclGroupEnd());
    }
    // Nothing runs until something waits. Then a communicator's operations run in order, whatever their streams.
    CHECK(values[0].read() == Ints{1});
    for (int rank = 0; rank < SIZE; rank++) {
        OK(GPU(StreamSynchronize)(second[rank]));
        CHECK(values[rank].read() == Ints{18});
    }

    // Aborting ends an operation that the other ranks never start.
    OK(ncclBcast(values[0], 1, ncclInt, 1, comms[0], first[0]));
    OK(ncclCommAbort(comms[0]) || GPU(StreamSynchronize)(first[0]));
}

int main(int, char** argv) {
    std::string mode = argv[1];
    if (mode == "processes") {
        in_processes(SIZE, [](int rank, ncclUniqueId id) {
            ncclComm_t comm;
            OK(GPU(SetDevice)(rank) || ncclCommInitRank(&comm, SIZE, id, rank));
            run_rank(comm, rank);
        });
    } else if (mode == "threads") {
        ncclComm_t comms[SIZE];
        OK(ncclCommInitAll(comms, SIZE, nullptr));
        std::vector<std::thread> threads;
        for (int rank = 0; rank < SIZE; rank++) threads.emplace_back(run_rank, comms[rank], rank);
        for (auto& thread : threads) thread.join();
    } else {
        one_thread();
    }
    int version;
    OK(ncclGetVersion(&version));
    CHECK(version == NCCL_VERSION_CODE);
    printf("%s: right\n", argv[1]);
}

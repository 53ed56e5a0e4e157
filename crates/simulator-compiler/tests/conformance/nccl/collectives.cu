// Each of the other collectives, between two ranks.
void run() {
    on_two_ranks([](int rank, ncclComm_t communicator) {
        float *in = counting<float>(4, rank * 10), *out = zeros<float>(16);
        CHECK(ncclBroadcast(in, out, 4, ncclFloat, 1, communicator, 0));
        CHECK(ncclReduce(in, out + 4, 4, ncclFloat, ncclSum, 0, communicator, 0));
        CHECK(ncclAllGather(in, out + 8, 2, ncclFloat, communicator, 0));
        CHECK(ncclReduceScatter(in, out + 12, 2, ncclFloat, ncclSum, communicator, 0));
        if (rank == 0) print("broadcast, reduce, all-gather, reduce-scatter", out, 16);
    });
}

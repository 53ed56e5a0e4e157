// In a group, both ranks may send first. Messages between two ranks keep their order.
void run() {
    on_two_ranks([](int rank, ncclComm_t communicator) {
        int *in = counting<int>(4, rank * 10), *out = zeros<int>(4);
        CHECK(ncclGroupStart());
        CHECK(ncclSend(in + 2, 2, ncclInt, 1 - rank, communicator, 0));
        CHECK(ncclSend(in, 2, ncclInt, 1 - rank, communicator, 0));
        CHECK(ncclRecv(out, 2, ncclInt, 1 - rank, communicator, 0));
        CHECK(ncclRecv(out + 2, 2, ncclInt, 1 - rank, communicator, 0));
        CHECK(ncclGroupEnd());
        if (rank == 0) print("received", out, 4);
    });
}

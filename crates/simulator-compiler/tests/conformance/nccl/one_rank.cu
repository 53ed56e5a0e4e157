// With one rank, a collective is a copy.
void run() {
    ncclComm_t communicator;
    int device = 0, count, rank;
    CHECK(ncclCommInitAll(&communicator, 1, &device));
    CHECK(ncclCommCount(communicator, &count));
    CHECK(ncclCommUserRank(communicator, &rank));
    CHECK(ncclCommCuDevice(communicator, &device));
    printf("rank %d of %d, on device %d\n", rank, count, device);
    float *in = counting<float>(3, 1), *out = zeros<float>(9);
    CHECK(ncclAllReduce(in, out, 3, ncclFloat, ncclSum, communicator, 0));
    CHECK(ncclAllGather(in, out + 3, 2, ncclFloat, communicator, 0));
    CHECK(ncclGroupStart());
    CHECK(ncclSend(in, 3, ncclFloat, 0, communicator, 0));
    CHECK(ncclRecv(out + 6, 3, ncclFloat, 0, communicator, 0));
    CHECK(ncclGroupEnd());
    print("out", out, 9);
    SHOW(ncclCommDestroy(communicator));
}

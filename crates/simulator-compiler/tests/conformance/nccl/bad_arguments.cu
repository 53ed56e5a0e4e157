// Calls that NCCL refuses.
void run() {
    ncclComm_t communicator;
    ncclUniqueId id;
    int device = 99;
    float* data = zeros<float>(4);
    CHECK(ncclGetUniqueId(&id));
    SHOW(ncclGroupEnd());
    SHOW(ncclCommInitRank(&communicator, 1, id, 1));
    SHOW(ncclCommInitAll(&communicator, 1, &device));
    SHOW(ncclAllReduce(data, data, 4, ncclFloat, ncclSum, nullptr, 0));
    CHECK(ncclCommInitRank(&communicator, 1, id, 0));
    SHOW(ncclBroadcast(data, data, 4, ncclFloat, 1, communicator, 0));
    SHOW(ncclAllReduce(data, data, 4, (ncclDataType_t)15, ncclSum, communicator, 0));
    SHOW(ncclSend(data, 4, ncclFloat, 1, communicator, 0));
    SHOW(ncclAllReduce(data, data, 0, ncclFloat, ncclSum, communicator, 0));
    SHOW(ncclCommDestroy(communicator));
}

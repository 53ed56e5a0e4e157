// A collective is queued on its stream, like a kernel.
void run() {
    Gate gate;
    ncclComm_t communicator;
    CHECK(ncclCommInitAll(&communicator, 1, nullptr));
    cudaStream_t stream = new_stream(cudaStreamNonBlocking);
    int *in = counting<int>(2, 1), *out = zeros<int>(2);
    gate.hold(stream);
    CHECK(ncclAllReduce(in, out, 2, ncclInt, ncclSum, communicator, stream));
    print("too early", out, 2);
    gate.open();
    CHECK(cudaStreamSynchronize(stream));
    print("after waiting", out, 2);
    CHECK(ncclCommDestroy(communicator));
}

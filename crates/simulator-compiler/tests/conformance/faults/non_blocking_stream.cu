// cudaMemcpy does not wait for a non-blocking stream.
void run() {
    Gate gate;
    cudaStream_t stream = new_stream(cudaStreamNonBlocking);
    int* value = zeros<int>(1);
    gate.hold(stream);
    store<<<1, 1, 0, stream>>>(value, 5);
    print("too early", value, 1);
    gate.open();
    CHECK(cudaStreamSynchronize(stream));
    print("after waiting", value, 1);
}

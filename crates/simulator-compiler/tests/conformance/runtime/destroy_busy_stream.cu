// Destroying a stream does not cancel its work.
void run() {
    cudaStream_t stream = new_stream(cudaStreamNonBlocking);
    int* value = zeros<int>(1);
    store<<<1, 1, 0, stream>>>(value, 9);
    SHOW(cudaStreamDestroy(stream));
    CHECK(cudaDeviceSynchronize());
    print("value", value, 1);
}

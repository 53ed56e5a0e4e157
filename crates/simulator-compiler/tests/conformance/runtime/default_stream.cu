// The default stream waits for ordinary streams, and they wait for it.
void run() {
    Gate gate;
    cudaStream_t before = new_stream(), after = new_stream();
    int *values = zeros<int>(2), *seen = pinned<int>(1);
    gate.hold(before);
    store<<<1, 1, 0, before>>>(values, 5);
    copy_one<<<1, 1>>>(values + 1, values);
    copy_one<<<1, 1, 0, after>>>(seen, values + 1);
    gate.open();
    CHECK(cudaStreamSynchronize(after));
    VALUE(*seen);
}

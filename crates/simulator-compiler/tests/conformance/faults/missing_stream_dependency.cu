// One stream reads what another has yet to write.
void run() {
    Gate gate;
    cudaStream_t producer = new_stream(), consumer = new_stream();
    int *value = counting<int>(1, -1), *seen = pinned<int>(1);
    gate.hold(producer);
    store<<<1, 1, 0, producer>>>(value, 5);
    copy_one<<<1, 1, 0, consumer>>>(seen, value);
    CHECK(cudaStreamSynchronize(consumer));
    VALUE(*seen);
    gate.open();
    CHECK(cudaDeviceSynchronize());
}

// An event makes one stream wait for another.
void run() {
    Gate gate;
    cudaStream_t producer = new_stream(), consumer = new_stream();
    cudaEvent_t produced = new_event(cudaEventDisableTiming);
    int *value = zeros<int>(1), *seen = pinned<int>(1);
    gate.hold(producer);
    store<<<1, 1, 0, producer>>>(value, 5);
    CHECK(cudaEventRecord(produced, producer));
    CHECK(cudaStreamWaitEvent(consumer, produced, 0));
    copy_one<<<1, 1, 0, consumer>>>(seen, value);
    gate.open();
    CHECK(cudaStreamSynchronize(consumer));
    VALUE(*seen);
}

// An event's time exists only once it has been recorded and reached.
void run() {
    Gate gate;
    cudaEvent_t start = new_event(), stop = new_event(), untimed = new_event(cudaEventDisableTiming);
    float milliseconds = -1;
    SHOW(cudaEventQuery(start));
    SHOW(cudaEventElapsedTime(&milliseconds, start, stop));
    CHECK(cudaEventRecord(start, 0));
    gate.hold(0);
    CHECK(cudaEventRecord(stop, 0));
    CHECK(cudaEventRecord(untimed, 0));
    SHOW(cudaEventElapsedTime(&milliseconds, start, stop));
    SHOW(cudaEventQuery(stop));
    gate.open();
    SHOW(cudaEventSynchronize(untimed));
    SHOW(cudaEventElapsedTime(&milliseconds, start, untimed));
    SHOW(cudaEventElapsedTime(&milliseconds, start, stop));
    VALUE(milliseconds > 0);
    SHOW(cudaEventDestroy(start));
}

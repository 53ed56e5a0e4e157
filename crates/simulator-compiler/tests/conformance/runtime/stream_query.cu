// A query says "not ready" without that being an error, and a loop of queries ends.
void run() {
    Gate gate;
    cudaStream_t stream = new_stream();
    SHOW(cudaStreamQuery(stream));
    gate.hold(stream);
    SHOW(cudaStreamQuery(stream));
    SHOW(cudaGetLastError());
    gate.open();
    while (cudaStreamQuery(stream) == cudaErrorNotReady) {}
    SHOW(cudaStreamQuery(stream));
}

// A kernel's fault is reported by the next call that waits for it.
void run() {
    Gate gate;
    int *device = zeros<int>(1), host;
    gate.hold(0);
    LAUNCH(store<<<1, 1>>>(nullptr, 1));
    gate.open();
    SHOW(cudaMemcpy(&host, device, sizeof host, cudaMemcpyDeviceToHost));
}

// The host changes a pinned buffer that a copy has yet to read.
void run() {
    Gate gate;
    int *device = zeros<int>(1), *host = pinned<int>(1);
    *host = 1;
    gate.hold(0);
    CHECK(cudaMemcpyAsync(device, host, sizeof(int), cudaMemcpyHostToDevice, 0));
    *(volatile int*)host = 2;
    gate.open();
    print("copied", device, 1);
}

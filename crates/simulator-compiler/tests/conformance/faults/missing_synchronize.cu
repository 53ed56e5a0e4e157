// The host reads a result that it has not waited for.
void run() {
    Gate gate;
    int *device = counting<int>(1, 5), *copied = pinned<int>(1), *stored = pinned<int>(1);
    gate.hold(0);
    store<<<1, 1>>>(stored, 7);
    CHECK(cudaMemcpyAsync(copied, device, sizeof(int), cudaMemcpyDeviceToHost, 0));
    printf("before waiting: %d %d\n", *stored, *copied);
    gate.open();
    CHECK(cudaDeviceSynchronize());
    printf("after waiting: %d %d\n", *stored, *copied);
}

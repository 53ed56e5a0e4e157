// cudaFree waits for the device, and so does an asynchronous copy into pageable memory.
void run() {
    int *device = zeros<int>(1), *seen = pinned<int>(1), pageable = 0;
    store<<<1, 1>>>(device, 3);
    CHECK(cudaMemcpyAsync(&pageable, device, sizeof pageable, cudaMemcpyDeviceToHost, 0));
    VALUE(pageable);
    copy_one<<<1, 1>>>(seen, device);
    CHECK(cudaFree(device));
    VALUE(*seen);
}

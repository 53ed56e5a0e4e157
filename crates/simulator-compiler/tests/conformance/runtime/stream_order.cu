// Work in one stream runs in order, host functions included.
void note(void* value) { printf("the host function sees %d\n", *(int*)value); }

void run() {
    cudaStream_t stream = new_stream();
    int *device = zeros<int>(1), *host = pinned<int>(1);
    for (int value = 1; value <= 3; value++) {
        store<<<1, 1, 0, stream>>>(device, value);
        CHECK(cudaMemcpyAsync(host, device, sizeof(int), cudaMemcpyDeviceToHost, stream));
        CHECK(cudaLaunchHostFunc(stream, note, host));
    }
    SHOW(cudaStreamSynchronize(stream));
    SHOW(cudaStreamDestroy(stream));
}

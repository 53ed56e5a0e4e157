// Each host thread has a last error of its own, and all share the device's memory.
void* work(void* value) {
    SHOW(cudaGetLastError());
    store<<<1, 1>>>((int*)value, 6);
    return nullptr;
}

void run() {
    int* value = zeros<int>(1);
    SHOW(cudaSetDevice(99));
    pthread_t thread;
    pthread_create(&thread, nullptr, work, value);
    pthread_join(thread, nullptr);
    SHOW(cudaGetLastError());
    print("value", value, 1);
}

// The environment hides every GPU.
void run() {
    setenv(VISIBLE_DEVICES, "-1", 1);
    int count;
    void* memory;
    SHOW(cudaGetDeviceCount(&count));
    SHOW(cudaSetDevice(0));
    SHOW(cudaMalloc(&memory, 4));
    SHOW(cudaDeviceSynchronize());
}

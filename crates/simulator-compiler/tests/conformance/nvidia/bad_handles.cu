// Calls with a handle or flags that cannot be right.
void host_function() {}

void run() {
    cudaStream_t stream;
    cudaEvent_t event;
    void* memory;
    SHOW(cudaStreamCreateWithFlags(&stream, 99));
    SHOW(cudaEventCreateWithFlags(&event, 99));
    SHOW(cudaStreamDestroy(nullptr));
    SHOW(cudaEventRecord(nullptr, 0));
    SHOW(cudaEventSynchronize(nullptr));
    SHOW(cudaEventDestroy(nullptr));
    SHOW(cudaMallocManaged(&memory, 0));
    SHOW(cudaDeviceEnablePeerAccess(0, 0));
    SHOW(cudaDeviceDisablePeerAccess(0));
    SHOW(cudaLaunchKernel((const void*)host_function, dim3(1), dim3(1), nullptr, 0, 0));
}

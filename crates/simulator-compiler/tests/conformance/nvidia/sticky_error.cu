// After a kernel's fault, every call that needs the device fails again.
void run() {
    int *device = zeros<int>(1), value;
    cudaStream_t stream = new_stream();
    cudaEvent_t event = new_event();
    cudaDeviceProp properties;
    store<<<1, 1>>>(nullptr, 1);
    SHOW(cudaDeviceSynchronize());
    SHOW(cudaGetLastError());
    SHOW(cudaGetLastError());
    SHOW(cudaMemset(device, 0, 4));
    SHOW(cudaStreamQuery(stream));
    SHOW(cudaEventRecord(event, stream));
    SHOW(cudaStreamCreate(&stream));
    LAUNCH(nothing<<<1, 1>>>());
    SHOW(cudaFree(device));
    SHOW(cudaMalloc(&device, 4));
    SHOW(cudaGetDeviceCount(&value));
    SHOW(cudaGetDevice(&value));
    SHOW(cudaSetDevice(0));
    SHOW(cudaGetDeviceProperties(&properties, 0));
}

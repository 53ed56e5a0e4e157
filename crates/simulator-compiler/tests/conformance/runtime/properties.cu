// The properties on which both vendors agree, and their match with the attributes.
void run() {
    int device, warp, multiprocessors;
    cudaDeviceProp properties;
    CHECK(cudaGetDevice(&device));
    CHECK(cudaGetDeviceProperties(&properties, device));
    CHECK(cudaDeviceGetAttribute(&warp, cudaDevAttrWarpSize, device));
    CHECK(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device));
    VALUE(device);
    VALUE(properties.maxThreadsPerBlock);
    VALUE(properties.maxGridSize[0]);
    VALUE(properties.canMapHostMemory);
    VALUE(properties.managedMemory);
    VALUE(properties.warpSize == warp);
    VALUE(properties.multiProcessorCount == multiprocessors);
}

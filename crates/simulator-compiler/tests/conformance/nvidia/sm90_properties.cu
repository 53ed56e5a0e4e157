// The limits of compute capability 9.0.
void run() {
    cudaDeviceProp p;
    CHECK(cudaGetDeviceProperties(&p, 0));
    VALUE(sizeof p);
    VALUE(p.major * 10 + p.minor);
    VALUE(p.warpSize);
    print_host("maxThreadsDim", p.maxThreadsDim, 3);
    print_host("maxGridSize", p.maxGridSize, 3);
    VALUE(p.sharedMemPerBlock);
    VALUE(p.sharedMemPerBlockOptin);
    VALUE(p.sharedMemPerMultiprocessor);
    VALUE(p.totalConstMem);
    VALUE(p.regsPerBlock);
    VALUE(p.maxThreadsPerMultiProcessor);
    VALUE(p.maxBlocksPerMultiProcessor);
    VALUE(p.unifiedAddressing);
    VALUE(p.concurrentManagedAccess);
    VALUE(alignof(longlong4));
}

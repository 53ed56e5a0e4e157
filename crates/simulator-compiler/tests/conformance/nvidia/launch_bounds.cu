// __launch_bounds__ lowers a kernel's limit.
__global__ void __launch_bounds__(128) bounded() {}

void run() {
    cudaFuncAttributes attributes;
    CHECK(cudaFuncGetAttributes(&attributes, bounded));
    VALUE(attributes.maxThreadsPerBlock);
    LAUNCH(bounded<<<1, 128>>>());
    LAUNCH(bounded<<<1, 129>>>());
}

// A kernel stops itself.
__global__ void stop() { __trap(); }

void run() {
    stop<<<1, 1>>>();
    SHOW(cudaDeviceSynchronize());
}

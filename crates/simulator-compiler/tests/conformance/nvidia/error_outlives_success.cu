// A call that succeeds leaves the last error as it is, and one that fails replaces it.
void run() {
    SHOW(cudaSetDevice(99));
    SHOW(cudaDeviceSynchronize());
    SHOW(cudaPeekAtLastError());
    SHOW(cudaMalloc((void**)nullptr, 4));
    SHOW(cudaGetLastError());
}

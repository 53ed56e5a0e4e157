// Peeking keeps the last error, and getting it clears it.
void run() {
    SHOW(cudaGetLastError());
    SHOW(cudaSetDevice(99));
    SHOW(cudaPeekAtLastError());
    SHOW(cudaGetLastError());
    SHOW(cudaGetLastError());
}

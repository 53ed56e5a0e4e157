// Freeing what cudaMalloc did not return, or twice.
void run() {
    int *device = zeros<int>(100), on_stack;
    SHOW(cudaFree(device + 1));
    SHOW(cudaFree(&on_stack));
    SHOW(cudaFreeHost(&on_stack));
    SHOW(cudaFree(device));
    SHOW(cudaFree(device));
}

// Copies whose direction does not fit their pointers, and other calls on the wrong kind of memory.
void run() {
    int host[2] = {}, *device = zeros<int>(2), *locked = pinned<int>(2), *alias;
    SHOW(cudaMemcpy(host, device, 4, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(device, host, 4, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(device, host, 4, cudaMemcpyDeviceToDevice));
    SHOW(cudaMemcpy(device, device + 1, 4, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(device, device + 1, 4, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(device, locked, 4, cudaMemcpyDeviceToDevice));
    SHOW(cudaMemcpy(locked, device, 4, cudaMemcpyHostToDevice));
    SHOW(cudaMemset(host, 0, 4));
    SHOW(cudaMemset(locked, 0, 4));
    SHOW(cudaHostGetDevicePointer(&alias, host, 0));
    SHOW(cudaFreeHost(device));
    SHOW(cudaFree(locked));
}

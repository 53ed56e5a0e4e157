// Copies that overrun an allocation or have no source.
void run() {
    int host[200] = {}, *device = zeros<int>(100);
    SHOW(cudaMemcpy(device, host, sizeof host, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(host, device + 99, 8, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(device, nullptr, 4, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(nullptr, device, 4, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(device, host, 4, (cudaMemcpyKind)7));
    SHOW(cudaMemset(device, 0, 401));
    SHOW(cudaDeviceSynchronize());
}

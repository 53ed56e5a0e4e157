// A rectangle goes into pitched memory, and a column comes back.
void run() {
    int host[3][4] = {{1, 2, 3, 4}, {5, 6, 7, 8}, {9, 10, 11, 12}}, column[3], *device;
    size_t pitch;
    CHECK(cudaMallocPitch((void**)&device, &pitch, sizeof host[0], 3));
    VALUE(pitch % 128);
    CHECK(cudaMemcpy2D(device, pitch, host, sizeof host[0], sizeof host[0], 3, cudaMemcpyHostToDevice));
    CHECK(cudaMemset2D(device, pitch, 0, 3 * sizeof(int), 1));
    CHECK(cudaMemcpy2DAsync(column, sizeof(int), device + 2, pitch, sizeof(int), 3, cudaMemcpyDeviceToHost, 0));
    CHECK(cudaDeviceSynchronize());
    print_host("column", column, 3);
    SHOW(cudaMemcpy2D(device, pitch, host, 4, 16, 3, cudaMemcpyHostToDevice));
}

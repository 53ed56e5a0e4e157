// A kernel writes to a large array that has been freed.
void run() {
    int* values = zeros<int>(1 << 21);
    CHECK(cudaFree(values));
    store<<<1, 1>>>(values, 1);
    SHOW(cudaDeviceSynchronize());
}

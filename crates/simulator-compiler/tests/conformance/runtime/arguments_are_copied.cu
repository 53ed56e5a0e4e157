// A launch takes its arguments, and a copy from pageable memory its data, before the call returns.
void run() {
    int *values = zeros<int>(2), value = 1;
    void* arguments[] = {&values, &value};
    CHECK(cudaLaunchKernel((const void*)store, dim3(1), dim3(1), arguments, 0, 0));
    value = 2;
    CHECK(cudaMemcpyAsync(values + 1, &value, sizeof value, cudaMemcpyHostToDevice, 0));
    *(volatile int*)&value = 3;
    print("values", values, 2);
}

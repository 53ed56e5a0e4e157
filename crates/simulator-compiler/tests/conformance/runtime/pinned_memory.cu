// A kernel reaches host memory that is pinned, by allocation or by registration.
void run() {
    int *allocated, *registered = (int*)aligned_alloc(4096, 4096), *alias;
    CHECK(cudaHostAlloc((void**)&allocated, sizeof(int), cudaHostAllocMapped));
    CHECK(cudaHostRegister(registered, 4096, cudaHostRegisterMapped));
    CHECK(cudaHostGetDevicePointer((void**)&alias, registered, 0));
    *allocated = 17;
    copy_one<<<1, 1>>>(alias, allocated);
    CHECK(cudaDeviceSynchronize());
    VALUE(*registered);
    SHOW(cudaHostRegister(registered, 4096, cudaHostRegisterMapped));
    SHOW(cudaHostUnregister(registered));
    SHOW(cudaHostUnregister(registered));
    SHOW(cudaFreeHost(allocated));
}

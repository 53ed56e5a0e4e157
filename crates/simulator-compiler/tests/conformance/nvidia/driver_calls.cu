// The driver's calls, which need cuInit and then a context.
void run() {
    int count, host[4] = {1, 2, 3, 4};
    CUdevice device;
    CUcontext context;
    CUdeviceptr memory;
    CUstream stream;
    SHOW(cuDeviceGetCount(&count));
    SHOW(cuInit(0));
    SHOW(cuDeviceGet(&device, 99));
    SHOW(cuDeviceGet(&device, 0));
    SHOW(cuMemAlloc(&memory, sizeof host));
    CHECK(cuDevicePrimaryCtxRetain(&context, device));
    CHECK(cuCtxSetCurrent(context));
    SHOW(cuMemAlloc(&memory, 0));
    SHOW(cuMemAlloc(&memory, sizeof host));
    CHECK(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
    CHECK(cuMemcpyHtoDAsync(memory, host, sizeof host, stream));
    CHECK(cuMemsetD8Async(memory, 0, sizeof(int), stream));
    CHECK(cuStreamSynchronize(stream));
    CHECK(cuMemcpyDtoH(host, memory, sizeof host));
    print_host("host", host, 4);
    SHOW(cuMemcpyDtoH(host, memory + 4, sizeof host));
    SHOW(cuMemFree(memory));
    SHOW(cuMemFree(memory));
}

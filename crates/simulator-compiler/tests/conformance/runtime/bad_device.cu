// Calls that name a device that does not exist.
void run() {
    int count, value;
    cudaDeviceProp properties;
    CHECK(cudaGetDeviceCount(&count));
    SHOW(cudaSetDevice(count));
    SHOW(cudaSetDevice(-1));
    SHOW(cudaGetDeviceProperties(&properties, count));
    SHOW(cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, count));
    SHOW(cudaDeviceCanAccessPeer(&value, 0, count));
    SHOW(cudaGetDevice(&value));
    VALUE(value);
}

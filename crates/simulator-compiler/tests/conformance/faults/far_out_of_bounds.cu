// A write a terabyte past an array.
void run() {
    store<<<1, 1>>>(zeros<int>(100) + ((size_t)1 << 38), 1);
    SHOW(cudaDeviceSynchronize());
}

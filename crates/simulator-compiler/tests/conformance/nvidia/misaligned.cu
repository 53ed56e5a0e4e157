// An int must start at a multiple of 4 bytes.
void run() {
    store<<<1, 1>>>((int*)(zeros<char>(16) + 1), 1);
    SHOW(cudaDeviceSynchronize());
}

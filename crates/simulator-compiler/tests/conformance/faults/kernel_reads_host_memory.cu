// A kernel cannot dereference a pointer from malloc.
void run() {
    int *host = (int*)calloc(1, sizeof(int)), *device = zeros<int>(1);
    LAUNCH(copy_one<<<1, 1>>>(device, host));
    SHOW(cudaDeviceSynchronize());
}

// A failed assert stops the kernel and keeps what it printed. The host goes on.
__global__ void check(int limit) {
    if (threadIdx.x == 3) printf("checking\n");
    assert((int)threadIdx.x < limit);
}

void run() {
    check<<<1, 4>>>(4);
    SHOW(cudaDeviceSynchronize());
    check<<<1, 4>>>(3);
    SHOW(cudaDeviceSynchronize());
    SHOW(cudaDeviceSynchronize());
}

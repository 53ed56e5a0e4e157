// What a kernel prints appears when the host waits for it.
__global__ void speak() {
    for (unsigned turn = 0; turn < 3; turn++) {
        if (threadIdx.x == 2 - turn) printf("thread %d\n", (int)threadIdx.x);
        __syncthreads();
    }
}

void run() {
    Gate gate;
    gate.hold(0);
    speak<<<1, 3>>>();
    printf("launched\n");
    gate.open();
    CHECK(cudaDeviceSynchronize());
    printf("synchronized\n");
}

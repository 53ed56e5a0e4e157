// The blocks take turns through a lock in global memory.
__global__ void count(int* lock, volatile int* total) {
    if (threadIdx.x != 0) return;
    while (atomicCAS(lock, 0, 1) != 0) {}
    *total = *total + blockIdx.x;
    __threadfence();
    atomicExch(lock, 0);
}

void run() {
    int *lock = zeros<int>(1), *total = zeros<int>(1);
    count<<<20, 32>>>(lock, total);
    print("total", total, 1);
}

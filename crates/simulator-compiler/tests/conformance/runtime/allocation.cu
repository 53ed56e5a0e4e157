// Allocations that are empty, aligned, or too large, which does no lasting harm.
void run() {
    void* memory = &memory;
    size_t available, total;
    SHOW(cudaMalloc(&memory, 0));
    VALUE(memory == nullptr);
    SHOW(cudaFree(nullptr));
    SHOW(cudaMalloc(&memory, (size_t)1 << 50));
    SHOW(cudaGetLastError());
    SHOW(cudaMalloc((void**)nullptr, 4));
    SHOW(cudaMalloc(&memory, 3));
    VALUE((size_t)memory % 256);
    SHOW(cudaMemGetInfo(&available, &total));
    VALUE(0 < available && available < total);
}

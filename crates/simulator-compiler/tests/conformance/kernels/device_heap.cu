// Memory that one kernel allocates lasts until another frees it.
__global__ void allocate(int** slots) {
    int first[] = {1, (int)threadIdx.x};
    slots[threadIdx.x] = (int*)malloc(4 * sizeof(int));
    memset(slots[threadIdx.x], 0, 4 * sizeof(int));
    memcpy(slots[threadIdx.x], first, sizeof first);
}
__global__ void consume(int** slots, int* out) {
    int* values = slots[threadIdx.x];
    int* sum = new int(values[0] + values[1] * 10 + values[3]);
    out[threadIdx.x] = *sum;
    delete sum;
    free(values);
}

void run() {
    int **slots = zeros<int*>(4), *out = zeros<int>(4);
    allocate<<<1, 4>>>(slots);
    consume<<<1, 4>>>(slots, out);
    print("out", out, 4);
}

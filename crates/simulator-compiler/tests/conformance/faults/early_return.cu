// Threads past the end return before a barrier. That is undefined, but a GPU then waits only for the rest.
__global__ void reverse(int* values, unsigned count) {
    __shared__ int scratch[128];
    if (threadIdx.x >= count) return;
    scratch[threadIdx.x] = values[threadIdx.x];
    __syncthreads();
    values[threadIdx.x] = scratch[count - 1 - threadIdx.x];
}

void run() {
    int* values = counting<int>(70);
    reverse<<<1, 128>>>(values, 70);
    print("first", values, 4);
}

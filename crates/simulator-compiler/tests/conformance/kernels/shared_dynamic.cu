// All `extern __shared__` arrays start at one address, apart from the static ones.
__global__ void reverse(int* values) {
    extern __shared__ int written[];
    extern __shared__ unsigned read_back[];
    __shared__ int bonus;
    if (threadIdx.x == 0) bonus = 100;
    written[threadIdx.x] = values[threadIdx.x];
    __syncthreads();
    values[threadIdx.x] = read_back[blockDim.x - 1 - threadIdx.x] + bonus;
}

void run() {
    int* values = counting<int>(10);
    reverse<<<1, 10, 10 * sizeof(int)>>>(values);
    print("reversed", values, 10);
}

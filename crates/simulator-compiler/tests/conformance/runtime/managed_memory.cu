// The host and a kernel take turns with managed memory.
__global__ void twice(int* values) { values[threadIdx.x] *= 2; }

void run() {
    int* values;
    CHECK(cudaMallocManaged(&values, 4 * sizeof(int)));
    for (int i = 0; i < 4; i++) values[i] = i;
    twice<<<1, 4>>>(values);
    CHECK(cudaDeviceSynchronize());
    print_host("on the host", values, 4);
    print("copied", values, 4);
    SHOW(cudaFree(values));
}

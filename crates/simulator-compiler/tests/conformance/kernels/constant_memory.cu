// The host changes part of a __constant__ array between two launches.
__constant__ int weights[4] = {1, 2, 3, 4};

__global__ void add(int* out) { out[threadIdx.x] += weights[threadIdx.x]; }

void run() {
    int *out = zeros<int>(4), changed[] = {100, 200};
    add<<<1, 4>>>(out);
    CHECK(cudaMemcpyToSymbol(weights, changed, sizeof changed, sizeof(int)));
    add<<<1, 4>>>(out);
    print("out", out, 4);
}

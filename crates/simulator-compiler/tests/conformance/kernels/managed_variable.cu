// The host and a kernel share a __managed__ variable.
__managed__ int total = 7;

__global__ void add() { atomicAdd(&total, 1); }

void run() {
    CHECK(cudaDeviceSynchronize());
    total *= 2;
    add<<<2, 10>>>();
    CHECK(cudaDeviceSynchronize());
    VALUE(total);
}

// __device__ data has its initial value, and keeps what a kernel or the host writes.
__device__ int counter = 5;
__device__ float table[4] = {1, 2, 3, 4};
__device__ float* cursor = &table[2];

__global__ void step() { *cursor += ++counter; }

void run() {
    int value = 10;
    step<<<1, 1>>>();
    CHECK(cudaMemcpyToSymbol(counter, &value, sizeof value));
    step<<<1, 1>>>();
    CHECK(cudaMemcpyFromSymbol(&value, counter, sizeof value));
    VALUE(value);
    float* address;
    size_t size;
    CHECK(cudaGetSymbolAddress((void**)&address, table));
    CHECK(cudaGetSymbolSize(&size, table));
    print("table", address, size / sizeof(float));
}

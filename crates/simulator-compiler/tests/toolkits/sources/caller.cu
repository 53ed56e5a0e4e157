// Its kernel uses a function and a variable of callee.cu. Each file has a `scale` of its own.
extern __device__ int offset;
__device__ int scaled(int x);
static __device__ int scale = 100;

static __global__ void print() { printf("%d\n", scaled(threadIdx.x + 1) + offset + scale); }

int main() {
    int value = 500;
    cudaMemcpyToSymbol(scale, &value, sizeof value);
    print<<<1, 2>>>();
    return cudaDeviceSynchronize();
}

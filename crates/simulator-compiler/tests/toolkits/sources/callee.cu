__device__ int offset = 3;
static __device__ int scale = 10;

__device__ int scaled(int x) { return x * scale; }

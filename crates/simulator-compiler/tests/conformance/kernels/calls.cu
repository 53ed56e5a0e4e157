// Recursion, function pointers, virtual functions and a pointer to a local array.
__device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
__device__ int twice(int n) { return 2 * n; }
__device__ int (*functions[])(int) = {fibonacci, twice};
struct Shape { __device__ virtual int corners() const { return 0; } };
struct Triangle : Shape { __device__ int corners() const override { return 3; } };
__device__ __noinline__ void fill(int* values, const Shape& shape) {
    for (int i = 0; i < 4; i++) values[i] = i * 1000 + shape.corners() * 100;
}

__global__ void call(int* out) {
    int local[4];
    Shape shape;
    Triangle triangle;
    fill(local, threadIdx.x < 2 ? shape : triangle);
    out[threadIdx.x] = local[threadIdx.x] + functions[threadIdx.x % 2](7);
}

void run() {
    int* out = zeros<int>(4);
    call<<<1, 4>>>(out);
    print("out", out, 4);
}

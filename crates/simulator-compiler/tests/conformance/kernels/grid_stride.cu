// A loop that strides over an array longer than the grid.
__global__ void saxpy(int n, float a, const float* __restrict__ x, float* __restrict__ y) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) y[i] += a * x[i];
}

void run() {
    float *x = counting<float>(10007), *y = counting<float>(10007, 5);
    saxpy<<<3, 100>>>(10007, 0.5f, x, y);
    print("first", y, 4);
    print("last", y + 10003, 4);
}

// Sums of floats, and a maximum built from compare-and-swap. The sums are exact in any order.
__global__ void update(float* sum, double* results) {
    double value = (blockIdx.x * blockDim.x + threadIdx.x) * 0.25;
    atomicAdd(sum, (float)value);
    atomicAdd(&results[0], value);
    auto* bits = (unsigned long long*)&results[1];
    unsigned long long seen = 0, expected;
    do {
        expected = seen;
        seen = atomicCAS(bits, expected, __double_as_longlong(fmax(value, __longlong_as_double(expected))));
    } while (seen != expected);
}

void run() {
    float* sum = zeros<float>(1);
    double* results = zeros<double>(2);
    update<<<4, 64>>>(sum, results);
    print("float sum", sum, 1);
    print("double sum, maximum", results, 2);
}

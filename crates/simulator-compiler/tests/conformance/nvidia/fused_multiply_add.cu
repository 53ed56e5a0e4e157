// nvcc fuses a product and a sum into one operation, which rounds once.
__global__ void compute(float a, float b, float* out) {
    out[0] = a * a - b;
    out[1] = fmaf(a, a, -b);
}
__global__ void compute_apart(float a, float b, float* out) { out[2] = __fmul_rn(a, a) - b; }

void run() {
    float *out = zeros<float>(3), a = 1 + 1.0f / 8192, b = 1 + 1.0f / 4096;
    compute<<<1, 1>>>(a, b, out);
    compute_apart<<<1, 1>>>(a, b, out);
    print("plain, fmaf, __fmul_rn", out, 3);
}

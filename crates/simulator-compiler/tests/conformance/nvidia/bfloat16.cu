// A bfloat16 keeps a float's range, and rounds to 8 bits.
__global__ void compute(__nv_bfloat16 a, float large, float* out) {
    __nv_bfloat16 b = __float2bfloat16(large);
    out[0] = __bfloat162float(a * a + a);
    out[1] = __bfloat162float(b);
    out[2] = __bfloat162float(b * b);
}

void run() {
    float* out = zeros<float>(3);
    compute<<<1, 1>>>(__float2bfloat16(1.5f), 1e30f, out);
    print("out", out, 3);
}

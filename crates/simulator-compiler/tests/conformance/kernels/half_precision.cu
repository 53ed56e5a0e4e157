// Halves round to 11 bits, on the host as in a kernel.
__global__ void compute(__half a, __half2 pair, float large, float* out) {
    __half b = __float2half(3.0f);
    __half2 result = __hfma2(pair, pair, __float2half2_rn(0.1f)) + pair;
    float values[] = {__half2float(a + b), __half2float(__hmul(a, b)), __half2float(__hfma(a, a, -b)), __low2float(result), __high2float(result),
                      __half2float(__float2half(large)), __half2float(__float2half(large * 2)), __half2float(__float2half(1 / (large * 100))),
                      (float)(a < b), (float)__half2int_rn(b * b), __half2float(__int2half_rn(2051))};
    for (int i = 0; i < 11; i++) out[i] = values[i];
}

void run() {
    float* out = zeros<float>(11);
    VALUE(__half2float(__float2half(0.1f)));
    compute<<<1, 1>>>(__float2half(0.1f), __floats2half2_rn(1.7f, -300.0f / 7), 40001, out);
    print("out", out, 11);
}

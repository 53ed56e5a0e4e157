// The OpenCL version of rates.cu.

__kernel void saxpy(float a, __global const float4* restrict x, __global float4* restrict y, uint quads) {
    size_t i = get_global_id(0);
    if (i < quads) y[i] = a * x[i] + y[i];
}

// The 32 chains are written as vectors, because a CPU driver does not vectorise them by itself.
__kernel void fma_chains(float a, float b, int rounds, __global float* sums) {
    size_t i = get_global_id(0);
    float4 p = (float4)(0, 1, 2, 3) + (float)(i % 8), q = p + 4, r = p + 8, s = p + 12;
    float4 t = p + 16, u = p + 20, v = p + 24, w = p + 28;
    for (int round = 0; round < rounds; round++) {
        p = p * a + b, q = q * a + b, r = r * a + b, s = s * a + b;
        t = t * a + b, u = u * a + b, v = v * a + b, w = w * a + b;
    }
    float4 sum = p + q + r + s + t + u + v + w;
    sums[i] = sum.x + sum.y + sum.z + sum.w;
}

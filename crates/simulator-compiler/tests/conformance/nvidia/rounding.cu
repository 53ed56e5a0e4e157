// The intrinsics that name their rounding, and their conversions of numbers out of range.
__global__ void compute(float one, double third) {
    printf("%.9g %.9g %.9g %.9g\n", __fdiv_rn(one, 3), __fdiv_rz(one, 3), __fdiv_ru(-one, 3), __fdiv_rd(-one, 3));
    printf("%.9g %.9g %.9g %.9g\n", __fadd_ru(one, 1e-20f), __fsub_rd(one, 1e-20f), __fsqrt_ru(one * 2), __fmaf_rz(one / 3, 3, 1e-9f));
    printf("%.17g %.17g %.9g %.9g\n", __dmul_ru(third, third), __dmul_rd(third, third), __double2float_rd(third), __int2float_ru(16777217 * (int)one));
    printf("%d %d %d %d\n", __float2int_rn(one * 2.5f), __float2int_rz(one * -2.5f), __float2int_ru(one * 2.5f), __float2int_rd(one * -2.5f));
    printf("%d %d %u %d %lld\n", __float2int_rn(one * 1e20f), __float2int_rn(one * -1e20f), __float2uint_rn(-one), __float2int_rn(sqrtf(-one)), __double2ll_rz(third * 1e30));
}

void run() {
    compute<<<1, 1>>>(1, 1.0 / 3);
    CHECK(cudaDeviceSynchronize());
}

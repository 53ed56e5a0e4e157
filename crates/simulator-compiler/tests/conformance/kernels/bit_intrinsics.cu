// Counting, reversing and reinterpreting bits.
__global__ void compute(unsigned x, int zero) {
    printf("%d %d %d %d %d %d\n", (int)__popc(x), (int)__clz(x), (int)__clz(zero), (int)__ffs(x), (int)__ffs(zero), (int)__clzll(x));
    printf("%x %llx %x\n", __brev(x), __brevll(x), __byte_perm(x, 0xaabbccdd, 0x7140));
    printf("%x %x %d %d\n", __umulhi(x, x), __umul24(x, 3), __mul24(x << 3, -3), __mulhi(-(int)x, x));
    printf("%llx %x %x %u\n", __umul64hi(~0ull, x), __funnelshift_l(x, ~x, 36), __funnelshift_r(x, ~x, 8), __sad(zero - 5, 7, 1));
    printf("%x %g %x\n", __float_as_uint(zero + 1.5f), __int_as_float(0x40490000 + zero), __double2hiint(zero - 2.0));
}

void run() {
    compute<<<1, 1>>>(0x01f45678, 0);
    CHECK(cudaDeviceSynchronize());
}

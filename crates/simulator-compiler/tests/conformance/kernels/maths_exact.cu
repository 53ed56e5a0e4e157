// The maths whose results are exact, with its edge cases.
__global__ void compute(float x, float zero, int* exponent, float* whole) {
    printf("%g %g %g %g %g %ld\n", floorf(-x), ceilf(-x), truncf(-x), roundf(x), rintf(x), lroundf(-x));
    printf("%g %g %g %g %.9g %.17g\n", fmodf(-x, 2), remainderf(x, 2), copysignf(x, -zero), ldexpf(x, 3), sqrtf(x), sqrt((double)x));
    float fraction = frexpf(x * 8, exponent), rest = modff(-x, whole);
    printf("%g %d %g %g\n", fraction, *exponent, rest, *whole);
    float not_a_number = zero / zero;
    printf("%d %d %d %g %g\n", !!isnan(not_a_number), !!isinf(x / zero), !!isfinite(x), fminf(not_a_number, x), max(x, not_a_number));
    printf("%d %lld %g %d %g\n", min(-3, (int)x), max(1ll << 40, (long long)x), min((double)x, 1.0), abs((int)-x), __saturatef(x));
}

void run() {
    compute<<<1, 1>>>(2.5f, 0.0f, zeros<int>(1), zeros<float>(1));
    CHECK(cudaDeviceSynchronize());
}

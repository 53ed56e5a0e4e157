// The maths library, to fewer digits than the GPU's last, which may differ.
__global__ void compute(float f, double d) {
    printf("%.4f %.4f %.4f %.4f %.4f %.4f\n", sinf(f), cosf(f), tanf(f), expf(f), logf(f), powf(f, 2.5f));
    printf("%.4f %.4f %.4f %.4f %.4f %.4f\n", rsqrtf(f), cbrtf(f), erff(f), tanhf(f), atan2f(f, -2), exp10f(f));
    printf("%.12f %.12f %.12f %.12f %.12f\n", sin(d), acos(d), log1p(d), exp2(d), hypot(d, 2.0));
    printf("%.12f %.12f %.12f %.12f %.12f\n", tgamma(d), lgamma(d), normcdf(d), sinpi(d), cospi(d + 0.2));
    printf("%.4f %.12f %.4f %d %d\n", std::sqrt(f), std::pow(d, 3), std::abs(-f), (int)sizeof(sqrt(f)), (int)sizeof(std::exp(f)));
    printf("%.4f %.4f %.4f %.4f\n", __sinf(f), __expf(f), __powf(f, 2), __fdividef(f, 3));
    float sine, cosine;
    sincosf(f, &sine, &cosine);
    printf("%.4f %.4f\n", sine, cosine);
}

void run() {
    compute<<<1, 1>>>(1.25f, 0.3);
    CHECK(cudaDeviceSynchronize());
}

// printf's conversions, with a literal string and one in device memory.
__global__ void greet(const char* name) {
    printf("%d %5d %-5d| %05d %+d %u %x %#X %o %c %%\n", -1, 2, 3, 4, 5, 4000000000u, 255, 255, 8, 'z');
    printf("%ld %lld %llu %hd\n", -(1l << 40), 1ll << 62, ~0ull, (short)-3);
    printf("%f %.2f %10.3e %g %g\n", 1.5f, 2.345, 12345.678, 0.0001, 1e20);
    printf("%s and %8s and %.2s\n", "literal", name, name);
    printf("no arguments\n");
}

void run() {
    char* name = zeros<char>(8);
    CHECK(cudaMemcpy(name, "device", 7, cudaMemcpyHostToDevice));
    greet<<<1, 1>>>(name);
    CHECK(cudaDeviceSynchronize());
}

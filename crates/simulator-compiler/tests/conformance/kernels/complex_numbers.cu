// The vendors' complex types.
__global__ void compute(cuDoubleComplex a, cuDoubleComplex b, double* out) {
    cuDoubleComplex product = cuCadd(cuCmul(a, cuConj(b)), a), quotient = cuCdiv(a, b);
    double values[] = {cuCreal(product), cuCimag(product), cuCreal(quotient), cuCimag(quotient), cuCabsf(make_cuFloatComplex(3, 4))};
    for (int i = 0; i < 5; i++) out[i] = values[i];
}

void run() {
    double* out = zeros<double>(5);
    compute<<<1, 1>>>(make_cuDoubleComplex(1, 2), make_cuDoubleComplex(3, -4), out);
    print("out", out, 5);
}

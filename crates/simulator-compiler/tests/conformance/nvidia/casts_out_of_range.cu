// C++ leaves these casts undefined, and a GPU clamps them.
__global__ void cast(float large, float negative, double* out) {
    out[0] = (int)large;
    out[1] = (unsigned)negative;
    out[2] = (int)sqrtf(negative);
}

void run() {
    double* out = zeros<double>(3);
    cast<<<1, 1>>>(1e20f, -5, out);
    print("out", out, 3);
}

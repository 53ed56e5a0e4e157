// Structs and small arguments arrive with their padding, and each thread has its own copy.
struct Settings {
    char tag;
    double scale;
    short offsets[3];
    double* out;
};
struct Large { int values[900]; };

__global__ void use(bool negate, Settings settings, char extra, float4 vector, Large large) {
    settings.tag += threadIdx.x;
    double sum = settings.tag * settings.scale + settings.offsets[threadIdx.x] + extra + vector.w + large.values[899 - threadIdx.x];
    settings.out[threadIdx.x] = negate ? -sum : sum;
}

void run() {
    Settings settings = {2, 0.25, {10, 20, 30}, zeros<double>(3)};
    Large large;
    for (int i = 0; i < 900; i++) large.values[i] = i * 1000;
    use<<<1, 3>>>(true, settings, 100, make_float4(1, 2, 3, 4), large);
    print("out", settings.out, 3);
}

// Vector types are loaded and stored whole.
__global__ void mix(const float4* in, double2* out) {
    float4 v = __ldg(&in[threadIdx.x]);
    uchar4 bytes = make_uchar4(v.x, v.y, v.z, v.w);
    int3 sums = make_int3(bytes.x + bytes.y, bytes.z, bytes.w);
    out[threadIdx.x] = make_double2(sums.x, sums.y * sums.z);
}

void run() {
    double* out = zeros<double>(6);
    mix<<<1, 3>>>((float4*)counting<float>(12), (double2*)out);
    print("out", out, 6);
#define LAYOUT(T) printf(#T ": %zu bytes, aligned to %zu\n", sizeof(T), alignof(T))
    LAYOUT(char2); LAYOUT(char3); LAYOUT(uchar4); LAYOUT(short3); LAYOUT(short4); LAYOUT(int2); LAYOUT(uint3); LAYOUT(int4);
    LAYOUT(float1); LAYOUT(float2); LAYOUT(float3); LAYOUT(float4); LAYOUT(long2); LAYOUT(double2); LAYOUT(double3); LAYOUT(dim3);
}

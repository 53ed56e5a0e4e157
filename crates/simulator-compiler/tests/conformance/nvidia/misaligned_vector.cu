// A float4 must start at a multiple of 16 bytes.
__global__ void copy(float4* target, const float4* source) { *target = *source; }

void run() {
    float* values = zeros<float>(16);
    copy<<<1, 1>>>((float4*)values, (float4*)(values + 5));
    SHOW(cudaDeviceSynchronize());
}

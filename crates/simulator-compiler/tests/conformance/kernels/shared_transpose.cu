// Two-dimensional blocks exchange a padded tile.
__global__ void transpose(const float* in, float* out) {
    __shared__ float tile[4][5];
    tile[threadIdx.y][threadIdx.x] = in[(blockIdx.y * 4 + threadIdx.y) * 8 + blockIdx.x * 4 + threadIdx.x];
    __syncthreads();
    out[(blockIdx.x * 4 + threadIdx.y) * 8 + blockIdx.y * 4 + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}

void run() {
    float *in = counting<float>(64), *out = zeros<float>(64);
    transpose<<<dim3(2, 2), dim3(4, 4)>>>(in, out);
    print("transposed", out, 64);
}

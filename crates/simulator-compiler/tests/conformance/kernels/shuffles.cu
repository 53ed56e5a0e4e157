// Each shuffle, with widths that both vendors' warps hold.
__global__ void shuffle(int* out) {
    int i = threadIdx.x;
    out[i] = __shfl_sync(ALL_LANES, i, 35, 32);
    out[64 + i] = __shfl_up_sync(ALL_LANES, i, 3, 16);
    out[128 + i] = __shfl_down_sync(ALL_LANES, i, 5, 32);
    out[192 + i] = __shfl_xor_sync(ALL_LANES, i, 6, 8);
}

void run() {
    int* out = zeros<int>(256);
    shuffle<<<1, 64>>>(out);
    print("index", out, 64);
    print("up", out + 64, 64);
    print("down", out + 128, 64);
    print("xor", out + 192, 64);
}

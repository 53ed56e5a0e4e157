// Masks and shuffles show the warp's size, also in a warp that the block does not fill.
__global__ void lanes(unsigned* out) {
    unsigned present = threadIdx.x < 32 ? ALL_LANES : 0xff;
    unsigned odd = __ballot_sync(present, threadIdx.x % 2), first = __shfl_sync(present, threadIdx.x, 0);
    unsigned sum = __reduce_add_sync(present, threadIdx.x);
    if (threadIdx.x % 32 == 7) {
        unsigned* own = out + threadIdx.x / 32 * 4;
        own[0] = warpSize, own[1] = odd, own[2] = first, own[3] = sum;
    }
}

void run() {
    unsigned* out = zeros<unsigned>(8);
    lanes<<<1, 40>>>(out);
    print("size, ballot, first, sum", out, 8);
}

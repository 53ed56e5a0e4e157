// One function sums over a block or over a tile of any size.
__device__ int sum(cg::thread_group group, int* scratch, int value) {
    for (unsigned half = group.size() / 2; half > 0; half /= 2) {
        scratch[group.thread_rank()] = value;
        group.sync();
        if (group.thread_rank() < half) value += scratch[group.thread_rank() + half];
        group.sync();
    }
    return value;
}

__global__ void sums(int* out) {
    __shared__ int scratch[64];
    cg::thread_block block = cg::this_thread_block();
    int rank = block.thread_rank(), total = sum(block, scratch, rank);
    if (rank == 0) out[0] = total;
    cg::thread_group tile = cg::tiled_partition(block, 16);
    total = sum(tile, scratch + rank - tile.thread_rank(), rank);
    if (tile.thread_rank() == 0) out[1 + rank / 16] = total;
}

void run() {
    int* out = zeros<int>(5);
    sums<<<1, dim3(8, 4, 2)>>>(out);
    print("block, then tiles", out, 5);
}

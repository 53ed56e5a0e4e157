// A tile's shuffles and votes count lanes from the tile's start. Tiles may take different branches.
__global__ void exchange(int* out) {
    auto tile = cg::tiled_partition<8>(cg::this_thread_block());
    int i = threadIdx.x;
    out[i] = tile.meta_group_size() * 100 + tile.meta_group_rank() * 10 + tile.thread_rank();
    out[24 + i] = tile.meta_group_rank() == 1 ? tile.shfl(i, 2) : tile.shfl_down(i, 3);
    out[48 + i] = tile.shfl_up(i, 1) * 100 + tile.shfl_xor(i, 4);
    out[72 + i] = tile.ballot(i % 3 == 0) * 100 + !!tile.any(i == 9) * 10 + !!tile.all(i < 20);
}

void run() {
    int* out = zeros<int>(96);
    exchange<<<1, 24>>>(out);
    print("ranks", out, 24);
    print("index or down", out + 24, 24);
    print("up, xor", out + 48, 24);
    print("ballot, any, all", out + 72, 24);
}

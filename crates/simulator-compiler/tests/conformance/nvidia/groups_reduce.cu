// Reductions and scans over a tile.
__global__ void combine(int* out) {
    auto warp = cg::tiled_partition<32>(cg::this_thread_block());
    auto four = cg::tiled_partition<4>(warp);
    int i = threadIdx.x;
    out[i] = cg::reduce(warp, i, cg::plus<int>()) * 100 + cg::reduce(four, i, cg::greater<int>());
    out[64 + i] = cg::inclusive_scan(four, i) * 1000 + cg::exclusive_scan(four, i);
    out[128 + i] = four.meta_group_size() * 100 + four.meta_group_rank();
}

void run() {
    int* out = zeros<int>(192);
    combine<<<1, 64>>>(out);
    print("sum, maximum", out, 64);
    print("scans", out + 64, 64);
    print("tiles of a tile", out + 128, 64);
}

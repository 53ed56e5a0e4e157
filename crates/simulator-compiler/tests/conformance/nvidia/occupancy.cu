// How many blocks of a kernel with few registers fit on a multiprocessor.
int blocks(int threads, size_t shared_bytes) {
    int count;
    CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&count, nothing, threads, shared_bytes));
    return count;
}

void run() {
    VALUE(blocks(32, 0));
    VALUE(blocks(200, 0));
    VALUE(blocks(1024, 0));
    VALUE(blocks(64, 32 * 1024));
    int grid, block;
    CHECK(cudaOccupancyMaxPotentialBlockSize(&grid, &block, nothing));
    VALUE(block);
}

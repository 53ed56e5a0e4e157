// Memory that is allocated and freed in a stream's order.
void run() {
    cudaStream_t stream = new_stream();
    int *scratch, *seen = pinned<int>(1);
    CHECK(cudaMallocAsync((void**)&scratch, sizeof(int), stream));
    store<<<1, 1, 0, stream>>>(scratch, 4);
    copy_one<<<1, 1, 0, stream>>>(seen, scratch);
    CHECK(cudaFreeAsync(scratch, stream));
    SHOW(cudaStreamSynchronize(stream));
    VALUE(*seen);
}

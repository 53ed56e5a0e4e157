// A copy in each direction, named or inferred.
void run() {
    int host[4] = {1, 2, 3, 4}, back[4], *a = zeros<int>(4), *b = zeros<int>(4);
    CHECK(cudaMemcpy(a, host, sizeof host, cudaMemcpyDefault));
    CHECK(cudaMemcpy(b + 1, a, 3 * sizeof(int), cudaMemcpyDeviceToDevice));
    CHECK(cudaMemcpy(host, b, sizeof host, cudaMemcpyDefault));
    CHECK(cudaMemcpy(back, host, sizeof host, cudaMemcpyHostToHost));
    print_host("back", back, 4);
    SHOW(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice));
}

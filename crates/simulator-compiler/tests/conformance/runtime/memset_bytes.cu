// cudaMemset sets bytes, whatever the array's type.
void run() {
    int* values = zeros<int>(4);
    CHECK(cudaMemset(values, 1, 2 * sizeof(int)));
    CHECK(cudaMemsetAsync(values + 2, 0x1ff, 5, 0));
    print("values", values, 4);
}

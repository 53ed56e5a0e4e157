// A kernel writes to a small array that has been freed, beside one that has not.
void run() {
    int *kept = zeros<int>(1), *freed = zeros<int>(1);
    CHECK(cudaFree(freed));
    copy_one<<<1, 1>>>(freed, kept);
    SHOW(cudaDeviceSynchronize());
}

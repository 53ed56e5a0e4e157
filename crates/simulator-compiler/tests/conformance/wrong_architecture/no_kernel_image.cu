// This folder is compiled for another GPU. Memory works, and launches do not.
void run() {
    int* value = zeros<int>(1);
    LAUNCH(store<<<1, 1>>>(value, 1));
    SHOW(cudaDeviceSynchronize());
    print("value", value, 1);
}

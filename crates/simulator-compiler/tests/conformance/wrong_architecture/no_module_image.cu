// Nor can a file of GPU code for another GPU be loaded.
void run() {
    CUmodule module;
    CHECK(cudaFree(nullptr));
    SHOW(cuModuleLoad(&module, "module.fatbin"));
}

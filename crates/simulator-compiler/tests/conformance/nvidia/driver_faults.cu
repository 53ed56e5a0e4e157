// The driver's codes for bad GPU code, bad launches and a kernel's fault.
void run() {
    CHECK(cudaFree(nullptr));
    CUmodule module;
    CUfunction function;
    char junk[256] = {1, 2, 3};
    SHOW(cuModuleLoadData(&module, junk));
    CHECK(cuModuleLoad(&module, "module.fatbin"));
    CHECK(cuModuleGetFunction(&function, module, "fill"));
    int* values = nullptr;
    char step = 1;
    double scale = 1;
    void* arguments[] = {&values, &step, &scale};
    SHOW(cuLaunchKernel(function, 1, 1, 1, 1025, 1, 1, 0, nullptr, arguments, nullptr));
    SHOW(cuLaunchKernel(function, 0, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
    SHOW(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 1 << 20, nullptr, arguments, nullptr));
    SHOW(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, nullptr));
    SHOW(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
    SHOW(cuCtxSynchronize());
    SHOW(cudaDeviceSynchronize());
}

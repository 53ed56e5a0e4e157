// A kernel and a variable from a file of GPU code.
void run() {
    int* values = zeros<int>(4);
    CUmodule module;
    CUfunction function;
    CUdeviceptr offset;
    size_t size;
    SHOW(cuModuleLoad(&module, "missing.fatbin"));
    SHOW(cuModuleLoad(&module, "module.fatbin"));
    SHOW(cuModuleGetFunction(&function, module, "missing"));
    SHOW(cuModuleGetFunction(&function, module, "fill"));
    SHOW(cuModuleGetGlobal(&offset, &size, module, "offset"));
    (void)cudaGetLastError();
    print("offset", (int*)offset, size / sizeof(int));
    char step = 4;
    double scale = 0.5;
    void* arguments[] = {&values, &step, &scale};
    SHOW(cuLaunchKernel(function, 1, 1, 1, 4, 1, 1, 0, nullptr, arguments, nullptr));
    print("values", values, 4);
    SHOW(cuModuleUnload(module));
}

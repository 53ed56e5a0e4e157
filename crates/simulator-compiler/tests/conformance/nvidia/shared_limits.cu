// A block gets 48 KiB of shared memory, static and dynamic together, unless its kernel asks for more.
__global__ void with_static(int* out) {
    __shared__ int fixed[256];
    fixed[threadIdx.x] = 1;
    __syncthreads();
    *out = fixed[*out];
}

void run() {
    int* out = zeros<int>(1);
    LAUNCH(nothing<<<1, 1, 48 * 1024>>>());
    LAUNCH(nothing<<<1, 1, 48 * 1024 + 1>>>());
    LAUNCH(with_static<<<1, 1, 47 * 1024>>>(out));
    LAUNCH(with_static<<<1, 1, 48 * 1024>>>(out));
    SHOW(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 227 * 1024));
    LAUNCH(nothing<<<1, 1, 227 * 1024>>>());
    SHOW(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 228 * 1024));
    SHOW(cudaDeviceSynchronize());
}

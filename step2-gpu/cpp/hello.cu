// Step 2 in CUDA: the CPU greets, and then four threads of a kernel do.
#include <cuda_runtime.h>

#include "check.h"

// The kernel that the Rust step launches.
#include "../kernels/hello.cu"

int main() {
    std::printf("Hello from the CPU\n");

    int visible;
    CHECK(cudaGetDeviceCount(&visible));  // the call that says most plainly that there is no GPU

    const int threads = 4;
    int greeted[threads], *on_device;
    CHECK(cudaMalloc(&on_device, sizeof greeted));
    CHECK(cudaMemset(on_device, 0, sizeof greeted));

    hello<<<1, threads>>>(on_device);
    CHECK(cudaGetLastError());       // whether it could be launched
    CHECK(cudaDeviceSynchronize());  // whether it ran; its lines appear now

    CHECK(cudaMemcpy(greeted, on_device, sizeof greeted, cudaMemcpyDeviceToHost));
    for (int thread = 0; thread < threads; thread++) {
        if (greeted[thread] != 1) fail("device thread %d did not run", thread);
    }
    CHECK(cudaFree(on_device));
}

// Step 2 in HIP: the CPU greets, and then four threads of a kernel do.
#include <hip/hip_runtime.h>

#include "check.h"

// The kernel that the Rust step launches.
#include "../kernels/hello.cu"

int main() {
    std::printf("Hello from the CPU\n");

    int visible;
    CHECK(hipGetDeviceCount(&visible));  // the call that says most plainly that there is no GPU

    const int threads = 4;
    int greeted[threads], *on_device;
    CHECK(hipMalloc(&on_device, sizeof greeted));
    CHECK(hipMemset(on_device, 0, sizeof greeted));

    hello<<<1, threads>>>(on_device);
    CHECK(hipGetLastError());       // whether it could be launched
    CHECK(hipDeviceSynchronize());  // whether it ran; its lines appear now

    CHECK(hipMemcpy(greeted, on_device, sizeof greeted, hipMemcpyDeviceToHost));
    for (int thread = 0; thread < threads; thread++) {
        if (greeted[thread] != 1) fail("device thread %d did not run", thread);
    }
    CHECK(hipFree(on_device));
}

// Step 4 in HIP: one process, several GPUs and no MPI. They hold 10, 20, ... and RCCL sums them.
#include <hip/hip_runtime.h>
#include <rccl/rccl.h>

#include <vector>

#include "devices.h"

int main(int argc, char** argv) {
    int devices = wanted_devices(argc, argv), visible;
    CHECK(hipGetDeviceCount(&visible));
    require_devices(devices, visible);

    std::vector<float*> buffers(devices);
    for (int i = 0; i < devices; i++) {
        float value = (i + 1) * 10.0f;
        CHECK(hipSetDevice(i));
        CHECK(hipMalloc(&buffers[i], sizeof value));
        CHECK(hipMemcpy(buffers[i], &value, sizeof value, hipMemcpyHostToDevice));
    }

    std::vector<ncclComm_t> comms(devices);
    CHECK(ncclCommInitAll(comms.data(), devices, nullptr));
    CHECK(ncclGroupStart());  // each call waits for the others, and one thread makes them all
    for (int i = 0; i < devices; i++) {
        CHECK(hipSetDevice(i));  // stream 0 is the current device's
        CHECK(ncclAllReduce(buffers[i], buffers[i], 1, ncclFloat, ncclSum, comms[i], 0));
    }
    CHECK(ncclGroupEnd());

    for (int i = 0; i < devices; i++) {
        float sum;
        CHECK(hipSetDevice(i));
        CHECK(hipDeviceSynchronize());
        CHECK(hipMemcpy(&sum, buffers[i], sizeof sum, hipMemcpyDeviceToHost));
        verify(i, sum, devices);
        CHECK(hipFree(buffers[i]));
    }
    for (ncclComm_t comm : comms) CHECK(ncclCommDestroy(comm));
}

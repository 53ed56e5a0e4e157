// Step 4 in CUDA: one process, several GPUs and no MPI. They hold 10, 20, ... and NCCL sums them.
#include <cuda_runtime.h>
#include <nccl.h>

#include <vector>

#include "devices.h"

int main(int argc, char** argv) {
    int devices = wanted_devices(argc, argv), visible;
    CHECK(cudaGetDeviceCount(&visible));
    require_devices(devices, visible);

    std::vector<float*> buffers(devices);
    for (int i = 0; i < devices; i++) {
        float value = (i + 1) * 10.0f;
        CHECK(cudaSetDevice(i));
        CHECK(cudaMalloc(&buffers[i], sizeof value));
        CHECK(cudaMemcpy(buffers[i], &value, sizeof value, cudaMemcpyHostToDevice));
    }

    std::vector<ncclComm_t> comms(devices);
    CHECK(ncclCommInitAll(comms.data(), devices, nullptr));
    CHECK(ncclGroupStart());  // each call waits for the others, and one thread makes them all
    for (int i = 0; i < devices; i++) {
        CHECK(cudaSetDevice(i));  // stream 0 is the current device's
        CHECK(ncclAllReduce(buffers[i], buffers[i], 1, ncclFloat, ncclSum, comms[i], 0));
    }
    CHECK(ncclGroupEnd());

    for (int i = 0; i < devices; i++) {
        float sum;
        CHECK(cudaSetDevice(i));
        CHECK(cudaDeviceSynchronize());
        CHECK(cudaMemcpy(&sum, buffers[i], sizeof sum, cudaMemcpyDeviceToHost));
        verify(i, sum, devices);
        CHECK(cudaFree(buffers[i]));
    }
    for (ncclComm_t comm : comms) CHECK(ncclCommDestroy(comm));
}

// What the runtime does with two GPUs and with several threads. A check that fails prints itself.
#include <cuda_runtime.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

#define CHECK(condition) ((condition) ? 0 : printf("line %d: %s\n", __LINE__, #condition))
#define OK(call) CHECK((call) == cudaSuccess)

__device__ int counter;
__global__ void count() { counter += 1; }
__global__ void store(int* to, int value) { *to = value; }
__global__ void copy(int* to, const int* from) { *to = *from; }

int value_at(const int* address) {
    int value = -1;
    OK(cudaMemcpy(&value, address, sizeof value, cudaMemcpyDefault));
    return value;
}

void* count_on(void* device) {
    OK(cudaSetDevice(*(int*)device));
    for (int launch = 0; launch < 600 * (1 + *(int*)device); launch++) count<<<1, 1, 0, cudaStreamPerThread>>>();
    OK(cudaStreamSynchronize(cudaStreamPerThread));
    return nullptr;
}

void threads_choose_their_devices_and_each_has_its_own_variables() {
    int devices[] = {0, 1, 0, 1}, current = -1, total = 0;
    pthread_t threads[4];
    for (int i = 0; i < 4; i++) pthread_create(&threads[i], nullptr, count_on, &devices[i]);
    for (pthread_t thread : threads) pthread_join(thread, nullptr);
    OK(cudaGetDevice(&current));
    CHECK(current == 0);
    for (int device = 0; device < 2; device++) {
        OK(cudaSetDevice(device));
        OK(cudaMemcpyFromSymbol(&total, counter, sizeof total));
        CHECK(total == 1200 * (1 + device));
    }
}

void a_box_goes_to_a_pitched_allocation() {
    int host[2][2][2] = {{{1, 2}, {3, 4}}, {{5, 6}, {7, 8}}};
    cudaMemcpy3DParms box = {};
    OK(cudaMalloc3D(&box.dstPtr, make_cudaExtent(sizeof host[0][0], 3, 2)));
    box.srcPtr = make_cudaPitchedPtr(host, sizeof host[0][0], 2, 2);
    box.dstPos = make_cudaPos(0, 1, 0);
    box.extent = make_cudaExtent(sizeof host[0][0], 2, 2);
    box.kind = cudaMemcpyHostToDevice;
    OK(cudaMemcpy3D(&box));
    CHECK(value_at((int*)((char*)box.dstPtr.ptr + 5 * box.dstPtr.pitch) + 1) == 8);
}

void work_runs_at_last_for_a_host_that_only_watches_memory() {
    int* flag;
    OK(cudaHostAlloc(&flag, sizeof(int), cudaHostAllocMapped));
    *flag = 0;
    store<<<1, 1>>>(flag, 1);
    while (*(volatile int*)flag == 0) usleep(1000);
}

void a_kernel_needs_peer_access_and_a_copy_does_not() {
    int* on[2];
    for (int device = 0; device < 2; device++) {
        OK(cudaSetDevice(device));
        OK(cudaMalloc(&on[device], sizeof(int)));
    }
    store<<<1, 1>>>(on[1], 7);
    OK(cudaSetDevice(0));
    OK(cudaMemcpyPeer(on[0], 0, on[1], 1, sizeof(int)));
    CHECK(value_at(on[0]) == 7);

    OK(cudaMemset(on[0], 0, sizeof(int)));
    OK(cudaDeviceEnablePeerAccess(1, 0));
    CHECK(cudaDeviceEnablePeerAccess(1, 0) == cudaErrorPeerAccessAlreadyEnabled);
    copy<<<1, 1>>>(on[0], on[1]);
    CHECK(value_at(on[0]) == 7);
    OK(cudaDeviceDisablePeerAccess(1));
    copy<<<1, 1>>>(on[0], on[1]);
    CHECK(cudaDeviceSynchronize() == cudaErrorIllegalAddress);
}

int main() {
    threads_choose_their_devices_and_each_has_its_own_variables();
    a_box_goes_to_a_pitched_allocation();
    work_runs_at_last_for_a_host_that_only_watches_memory();
    a_kernel_needs_peer_access_and_a_copy_does_not();
    printf("done\n");
}

// HIP's warp calls have no mask: the lanes that are active take part.
#include <hip/hip_runtime.h>

__global__ void vote() {
    unsigned long long odd = 0;
    if (threadIdx.x % 2) odd = __ballot(1);
    unsigned long long all = __ballot(1);
    int sum = threadIdx.x;
    for (int distance = warpSize / 2; distance > 0; distance /= 2) sum += __shfl_down(sum, distance);
    odd = __shfl(odd, 1);
    if (threadIdx.x == 0) printf("%d lanes: %llx %llx %d\n", warpSize, odd, all, sum);
}

int main() {
    vote<<<1, 64>>>();
    return hipDeviceSynchronize();
}

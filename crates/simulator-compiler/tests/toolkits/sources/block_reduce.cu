// What NVIDIA's Jacobi solvers use of CUB and NVTX.
#include <cub/block/block_reduce.cuh>
#include <nvtx3/nvToolsExt.h>

__global__ void sum_indices() {
    using BlockReduce = cub::BlockReduce<int, 8, cub::BLOCK_REDUCE_WARP_REDUCTIONS, 5>;
    __shared__ BlockReduce::TempStorage storage;
    int index = threadIdx.y * 8 + threadIdx.x;
    int all = BlockReduce(storage).Sum(index);
    __syncthreads();
    int first_five = BlockReduce(storage).Sum(index, 5);
    if (index == 0) printf("the sums are %d and %d\n", all, first_five);
}

int main() {
    nvtxRangePushA("sum");
    sum_indices<<<1, {8, 5}>>>();
    nvtxRangePop();
    return cudaDeviceSynchronize();
}

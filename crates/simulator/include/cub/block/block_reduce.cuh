// CUB's reduction over a block, which is the only part of CUB that the simulator has.
#pragma once

namespace cub {

// These choose among the real library's algorithms, whose results differ only in rounding.
enum BlockReduceAlgorithm { BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY, BLOCK_REDUCE_RAKING, BLOCK_REDUCE_WARP_REDUCTIONS };

// All threads of the block must make a call, and only the first gets the result.
template <class T, int WIDTH, BlockReduceAlgorithm = BLOCK_REDUCE_WARP_REDUCTIONS, int HEIGHT = 1, int DEPTH = 1>
class BlockReduce {
    static constexpr int THREADS = WIDTH * HEIGHT * DEPTH;

public:
    // Shared memory holds no type that has a constructor.
    struct TempStorage {
        alignas(T) char bytes[THREADS * sizeof(T)];
    };

    __device__ explicit BlockReduce(TempStorage& storage) : values(reinterpret_cast<T*>(storage.bytes)) {}

    template <class Operation>
    __device__ T Reduce(T value, Operation operation, int valid_threads = THREADS) {
        int thread = (threadIdx.z * HEIGHT + threadIdx.y) * WIDTH + threadIdx.x;
        values[thread] = value;
        __syncthreads();
        for (int other = 1; thread == 0 && other < valid_threads && other < THREADS; other++) {
            value = operation(value, values[other]);
        }
        return value;
    }

    __device__ T Sum(T value, int valid_threads = THREADS) {
        return Reduce(value, [](const T& left, const T& right) { return left + right; }, valid_threads);
    }

private:
    T* values;
};

}  // namespace cub

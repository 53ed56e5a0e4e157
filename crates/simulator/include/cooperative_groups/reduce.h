// Reductions over a tile.
#pragma once
#include <cooperative_groups.h>

namespace cooperative_groups {

// Despite their names, `less` and `greater` return one of their arguments.
template <class T> struct plus { __device__ T operator()(T a, T b) const { return a + b; } };
template <class T> struct less { __device__ T operator()(T a, T b) const { return b < a ? b : a; } };
template <class T> struct greater { __device__ T operator()(T a, T b) const { return a < b ? b : a; } };
template <class T> struct bit_and { __device__ T operator()(T a, T b) const { return a & b; } };
template <class T> struct bit_or { __device__ T operator()(T a, T b) const { return a | b; } };
template <class T> struct bit_xor { __device__ T operator()(T a, T b) const { return a ^ b; } };

template <unsigned Size, class T, class Operation> SIMULATOR_DEVICE T reduce(const thread_block_tile<Size>& tile, T value, Operation operation) {
    for (unsigned distance = Size / 2; distance > 0; distance /= 2) value = operation(value, tile.shfl_xor(value, distance));
    return value;
}

}  // namespace cooperative_groups

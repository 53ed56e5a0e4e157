// Prefix sums over a tile.
#pragma once
#include <cooperative_groups/reduce.h>

namespace cooperative_groups {

template <unsigned Size, class T, class Operation = plus<T>>
SIMULATOR_DEVICE T inclusive_scan(const thread_block_tile<Size>& tile, T value, Operation operation = Operation()) {
    for (unsigned distance = 1; distance < Size; distance *= 2) {
        T earlier = tile.shfl_up(value, distance);
        if (tile.thread_rank() >= distance) value = operation(value, earlier);
    }
    return value;
}

template <unsigned Size, class T, class Operation = plus<T>>
SIMULATOR_DEVICE T exclusive_scan(const thread_block_tile<Size>& tile, T value, Operation operation = Operation()) {
    T earlier = tile.shfl_up(inclusive_scan(tile, value, operation), 1);
    return tile.thread_rank() == 0 ? T() : earlier;
}

}  // namespace cooperative_groups

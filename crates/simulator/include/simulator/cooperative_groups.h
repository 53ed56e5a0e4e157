// Cooperative groups: the grid's indices, the block, and tiles of a warp.
#pragma once
#ifdef __SIMULATOR__

// Inlined and without debug information, so that a missed barrier is reported at the program's line.
#define SIMULATOR_METHOD __attribute__((always_inline, nodebug)) __device__
#define SIMULATOR_LACKS(what) __attribute__((unavailable("the simulator does not have " what)))

namespace cooperative_groups {

// A block or a tile, for code that works with either.
class thread_group {
public:
    SIMULATOR_METHOD unsigned thread_rank() const { return rank_; }
    SIMULATOR_METHOD unsigned size() const { return size_; }
    SIMULATOR_METHOD unsigned num_threads() const { return size_; }
    SIMULATOR_METHOD bool is_valid() const { return true; }
    SIMULATOR_METHOD void sync() const {
        if (lanes_) __syncwarp(lanes_);
        else __syncthreads();
    }

    // Tiles are runs of a power of two of lanes. The parent's last tile may be short.
    SIMULATOR_METHOD thread_group __tile(unsigned tile_size) const {
        assert(tile_size > 0 && tile_size <= (unsigned)warpSize && (tile_size & (tile_size - 1)) == 0);
        unsigned rank = rank_ % tile_size, size = min(tile_size, size_ - (rank_ - rank));
        return thread_group(rank, size, __simulator::Mask(~0ull >> (64 - size) << (__simulator::lane() - rank)));
    }

protected:
    SIMULATOR_METHOD thread_group(unsigned rank, unsigned size, __simulator::Mask lanes) : rank_(rank), size_(size), lanes_(lanes) {}

    unsigned rank_, size_;
    __simulator::Mask lanes_;  // A block has none.
};

class thread_block : public thread_group {
public:
    SIMULATOR_METHOD thread_block()
        : thread_group(threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z), blockDim.x * blockDim.y * blockDim.z, 0) {}
    SIMULATOR_METHOD static void sync() { __syncthreads(); }
    SIMULATOR_METHOD static dim3 group_index() { return blockIdx; }
    SIMULATOR_METHOD static dim3 thread_index() { return threadIdx; }
    SIMULATOR_METHOD static dim3 group_dim() { return blockDim; }
    SIMULATOR_METHOD static dim3 dim_threads() { return blockDim; }
};

template <unsigned Size, class Parent = void> class thread_block_tile;

template <unsigned Size> class thread_block_tile<Size, void> : public thread_group {
    static_assert(Size > 0 && (Size & (Size - 1)) == 0, "a tile's size must be a power of two");
    static_assert(Size <= warpSize, "the simulator does not have tiles larger than a warp");
    unsigned meta_rank_, meta_size_;

    SIMULATOR_METHOD __simulator::Mask from_first_lane(__simulator::Mask lanes) const { return lanes >> (__simulator::lane() - rank_); }

    // A tile shuffles values of any size, and a warp only 8 bytes at a time.
    template <class T> SIMULATOR_METHOD T from_rank(T value, unsigned source) const {
        __simulator::Bits pieces[(sizeof(T) + 7) / 8] = {};
        __builtin_memcpy(pieces, (const void*)&value, sizeof value);
        for (__simulator::Bits& piece : pieces) piece = __shfl_sync(lanes_, piece, source, Size);
        __builtin_memcpy((void*)&value, pieces, sizeof value);
        return value;
    }

public:
    SIMULATOR_METHOD explicit thread_block_tile(const thread_group& parent)
        : thread_group(parent.__tile(Size)), meta_rank_(parent.thread_rank() / Size), meta_size_((parent.size() + Size - 1) / Size) {}
    SIMULATOR_METHOD static constexpr unsigned size() { return Size; }
    SIMULATOR_METHOD static constexpr unsigned num_threads() { return Size; }
    SIMULATOR_METHOD unsigned meta_group_rank() const { return meta_rank_; }
    SIMULATOR_METHOD unsigned meta_group_size() const { return meta_size_; }

    template <class T> SIMULATOR_METHOD T shfl(T value, int source) const { return from_rank(value, source); }
    template <class T> SIMULATOR_METHOD T shfl_up(T value, unsigned distance) const { return from_rank(value, distance <= rank_ ? rank_ - distance : rank_); }
    template <class T> SIMULATOR_METHOD T shfl_down(T value, unsigned distance) const { return from_rank(value, distance < Size - rank_ ? rank_ + distance : rank_); }
    template <class T> SIMULATOR_METHOD T shfl_xor(T value, unsigned flipped) const { return from_rank(value, flipped < Size ? rank_ ^ flipped : rank_); }
    SIMULATOR_METHOD int any(int predicate) const { return __any_sync(lanes_, predicate); }
    SIMULATOR_METHOD int all(int predicate) const { return __all_sync(lanes_, predicate); }
    SIMULATOR_METHOD __simulator::Mask ballot(int predicate) const { return from_first_lane(__ballot_sync(lanes_, predicate)); }
    template <class T> SIMULATOR_METHOD __simulator::Mask match_any(T value) const { return from_first_lane(__match_any_sync(lanes_, value)); }
    template <class T> SIMULATOR_METHOD __simulator::Mask match_all(T value, int& are_equal) const {
        return from_first_lane(__match_all_sync(lanes_, value, &are_equal));
    }
};

template <unsigned Size, class Parent> class thread_block_tile : public thread_block_tile<Size> {
public:
    SIMULATOR_METHOD explicit thread_block_tile(const Parent& parent) : thread_block_tile<Size>(static_cast<const thread_group&>(parent)) {}
};

// It is no thread_group here, because blocks run one after another and so cannot wait for each other.
class grid_group {
public:
    SIMULATOR_METHOD static unsigned long long block_rank() { return blockIdx.x + gridDim.x * (blockIdx.y + (unsigned long long)gridDim.y * blockIdx.z); }
    SIMULATOR_METHOD static unsigned long long num_blocks() { return (unsigned long long)gridDim.x * gridDim.y * gridDim.z; }
    SIMULATOR_METHOD static unsigned long long thread_rank() { return block_rank() * thread_block().size() + thread_block().thread_rank(); }
    SIMULATOR_METHOD static unsigned long long num_threads() { return num_blocks() * thread_block().size(); }
    SIMULATOR_METHOD static unsigned long long size() { return num_threads(); }
    SIMULATOR_METHOD static dim3 block_index() { return blockIdx; }
    SIMULATOR_METHOD static dim3 dim_blocks() { return gridDim; }
    SIMULATOR_METHOD static dim3 group_dim() { return gridDim; }
    __device__ static void sync() SIMULATOR_LACKS("a barrier across the grid: end the kernel there, and launch another");
};

class SIMULATOR_LACKS("coalesced groups: use a tile, or a mask from __ballot_sync") coalesced_group;
__device__ thread_group coalesced_threads() SIMULATOR_LACKS("coalesced groups: use a tile, or a mask from __ballot_sync");

SIMULATOR_DEVICE grid_group this_grid() { return grid_group(); }
SIMULATOR_DEVICE thread_block this_thread_block() { return thread_block(); }
SIMULATOR_DEVICE thread_group tiled_partition(const thread_group& parent, unsigned size) { return parent.__tile(size); }
template <unsigned Size, class Parent> SIMULATOR_DEVICE thread_block_tile<Size, Parent> tiled_partition(const Parent& parent) {
    return thread_block_tile<Size, Parent>(parent);
}
template <class Group> SIMULATOR_DEVICE void sync(const Group& group) { group.sync(); }
template <class Group> SIMULATOR_DEVICE void synchronize(const Group& group) { group.sync(); }

}  // namespace cooperative_groups

#undef SIMULATOR_METHOD
#undef SIMULATOR_LACKS
#endif

// Shuffles and votes, in which the lanes of a warp exchange values.
#pragma once
#include <simulator/threads.h>

// As with the real compilers, the host pass sees the vendor's usual size.
#if defined(__SIMULATOR_WARP_SIZE__)
static constexpr int warpSize = __SIMULATOR_WARP_SIZE__;
#elif defined(__CUDACC__)
static constexpr int warpSize = 32;
#else
static constexpr int warpSize = 64;
#endif

namespace __simulator {
typedef unsigned long long Bits;
#ifdef __CUDACC__
typedef unsigned Mask;
#else
typedef unsigned long long Mask;
#endif
// In place of a mask, this means whichever lanes are active.
constexpr Mask active_lanes = 0;
}  // namespace __simulator

extern "C" {
// Returns the value that the lane `source` gave.
__device__ __attribute__((nomerge)) __simulator::Bits __simulator_shuffle(const void* site, __simulator::Bits mask, __simulator::Bits value, unsigned source);
// Returns the lanes that gave the value `wanted`.
__device__ __attribute__((nomerge)) __simulator::Bits __simulator_vote(const void* site, __simulator::Bits mask, __simulator::Bits value, __simulator::Bits wanted);
}

namespace __simulator {
SIMULATOR_DEVICE unsigned lane() { return (threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)) % warpSize; }

SIMULATOR_DEVICE Mask vote(Mask mask, Bits value, Bits wanted) { return __simulator_vote(__simulator_site, mask, value, wanted); }

template <class T> SIMULATOR_DEVICE Bits bits_of(T value) {
    static_assert(sizeof(T) <= sizeof(Bits), "a warp exchanges values of at most 8 bytes");
    Bits bits = 0;
    __builtin_memcpy(&bits, (const void*)&value, sizeof value);
    return bits;
}

template <class T> SIMULATOR_DEVICE T shuffle(Mask mask, T value, unsigned source) {
    Bits bits = __simulator_shuffle(__simulator_site, mask, bits_of(value), source);
    __builtin_memcpy((void*)&value, &bits, sizeof value);
    return value;
}
}  // namespace __simulator

// `width` cuts the warp into segments. A lane whose source lies beyond its segment keeps its own value.
template <class T> SIMULATOR_DEVICE T __shfl_sync(__simulator::Mask mask, T value, int source, int width = warpSize) {
    return __simulator::shuffle(mask, value, (__simulator::lane() & ~(width - 1)) + (source & (width - 1)));
}
template <class T> SIMULATOR_DEVICE T __shfl_up_sync(__simulator::Mask mask, T value, unsigned distance, int width = warpSize) {
    unsigned lane = __simulator::lane();
    return __simulator::shuffle(mask, value, lane % width >= distance ? lane - distance : lane);
}
template <class T> SIMULATOR_DEVICE T __shfl_down_sync(__simulator::Mask mask, T value, unsigned distance, int width = warpSize) {
    unsigned lane = __simulator::lane();
    return __simulator::shuffle(mask, value, distance < width - lane % width ? lane + distance : lane);
}
template <class T> SIMULATOR_DEVICE T __shfl_xor_sync(__simulator::Mask mask, T value, int flipped, int width = warpSize) {
    unsigned lane = __simulator::lane(), source = lane ^ flipped;
    return __simulator::shuffle(mask, value, source <= (lane | (width - 1)) ? source : lane);
}

SIMULATOR_DEVICE void __syncwarp(__simulator::Mask mask = ~__simulator::Mask(0)) { __simulator::vote(mask, 0, 0); }
SIMULATOR_DEVICE __simulator::Mask __activemask() { return __simulator::vote(__simulator::active_lanes, 0, 0); }
SIMULATOR_DEVICE __simulator::Mask __ballot_sync(__simulator::Mask mask, int predicate) { return __simulator::vote(mask, predicate != 0, 1); }
SIMULATOR_DEVICE int __any_sync(__simulator::Mask mask, int predicate) { return __ballot_sync(mask, predicate) != 0; }
SIMULATOR_DEVICE int __all_sync(__simulator::Mask mask, int predicate) { return __ballot_sync(mask, !predicate) == 0; }

template <class T> SIMULATOR_DEVICE __simulator::Mask __match_any_sync(__simulator::Mask mask, T value) {
    return __simulator::vote(mask, __simulator::bits_of(value), __simulator::bits_of(value));
}
template <class T> SIMULATOR_DEVICE __simulator::Mask __match_all_sync(__simulator::Mask mask, T value, int* are_equal) {
    __simulator::Mask present = __ballot_sync(mask, 1);
    *are_equal = __match_any_sync(mask, value) == present;
    return *are_equal ? mask : 0;
}
SIMULATOR_DEVICE int __uni_sync(__simulator::Mask mask, int predicate) {
    int are_equal;
    __match_all_sync(mask, predicate != 0, &are_equal);
    return are_equal;
}

#define SIMULATOR_WARP_REDUCTION(NAME, T, COMBINED) \
    SIMULATOR_DEVICE T __reduce_##NAME##_sync(__simulator::Mask mask, T value) { \
        __simulator::Bits lanes = __ballot_sync(mask, 1); \
        T a = __simulator::shuffle(mask, value, __builtin_ctzll(lanes)); \
        while (lanes &= lanes - 1) { \
            T b = __simulator::shuffle(mask, value, __builtin_ctzll(lanes)); \
            a = COMBINED; \
        } \
        return a; \
    }
SIMULATOR_WARP_REDUCTION(add, int, (unsigned)a + b)
SIMULATOR_WARP_REDUCTION(add, unsigned, a + b)
SIMULATOR_WARP_REDUCTION(min, int, a < b ? a : b)
SIMULATOR_WARP_REDUCTION(min, unsigned, a < b ? a : b)
SIMULATOR_WARP_REDUCTION(max, int, a > b ? a : b)
SIMULATOR_WARP_REDUCTION(max, unsigned, a > b ? a : b)
SIMULATOR_WARP_REDUCTION(and, unsigned, a & b)
SIMULATOR_WARP_REDUCTION(or, unsigned, a | b)
SIMULATOR_WARP_REDUCTION(xor, unsigned, a ^ b)

// AMD's lanes run in lockstep, so HIP has these without a mask. CUDA has removed them.
#ifndef __CUDACC__
SIMULATOR_DEVICE unsigned __lane_id() { return __simulator::lane(); }
SIMULATOR_DEVICE __simulator::Mask __ballot(int predicate) { return __ballot_sync(__simulator::active_lanes, predicate); }
SIMULATOR_DEVICE int __any(int predicate) { return __any_sync(__simulator::active_lanes, predicate); }
SIMULATOR_DEVICE int __all(int predicate) { return __all_sync(__simulator::active_lanes, predicate); }
template <class T> SIMULATOR_DEVICE __simulator::Mask __match_any(T value) { return __match_any_sync(__simulator::active_lanes, value); }
#define SIMULATOR_UNMASKED(NAME) \
    template <class T> SIMULATOR_DEVICE T NAME(T value, int which, int width = warpSize) { \
        return NAME##_sync(__simulator::active_lanes, value, which, width); \
    }
SIMULATOR_UNMASKED(__shfl)
SIMULATOR_UNMASKED(__shfl_up)
SIMULATOR_UNMASKED(__shfl_down)
SIMULATOR_UNMASKED(__shfl_xor)
#endif

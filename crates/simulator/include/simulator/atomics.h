// Atomic updates. They are the CPU's own, so they hold against the host's threads too.
#pragma once
#include <simulator/basics.h>

// Defines NAME for the type T. Every scope is the whole system's here.
#define SIMULATOR_ATOMIC_IN_SCOPE(NAME, T, ...) SIMULATOR_DEVICE T NAME(T* address, T value) { __VA_ARGS__ }
#define SIMULATOR_ATOMIC(NAME, T, ...) \
    SIMULATOR_ATOMIC_IN_SCOPE(NAME, T, __VA_ARGS__) \
    SIMULATOR_ATOMIC_IN_SCOPE(NAME##_block, T, __VA_ARGS__) \
    SIMULATOR_ATOMIC_IN_SCOPE(NAME##_system, T, __VA_ARGS__)

#define SIMULATOR_FETCH(NAME, T, OPERATION) SIMULATOR_ATOMIC(NAME, T, return __atomic_fetch_##OPERATION(address, value, __ATOMIC_RELAXED);)

// For an update that the CPU has no instruction for. UPDATED computes it from `old` and `value`.
#define SIMULATOR_UPDATE(NAME, T, UPDATED) \
    SIMULATOR_ATOMIC(NAME, T, T old = 0, updated; \
                     do updated = (UPDATED); \
                     while (!__atomic_compare_exchange(address, &old, &updated, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED)); \
                     return old;)

#define SIMULATOR_EXCHANGE(T) SIMULATOR_ATOMIC(atomicExch, T, T old; __atomic_exchange(address, &value, &old, __ATOMIC_RELAXED); return old;)

#define SIMULATOR_COMPARE_AND_SWAP_IN_SCOPE(NAME, T) \
    SIMULATOR_DEVICE T NAME(T* address, T expected, T value) { \
        __atomic_compare_exchange(address, &expected, &value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED); \
        return expected; \
    }
#define SIMULATOR_COMPARE_AND_SWAP(T) \
    SIMULATOR_COMPARE_AND_SWAP_IN_SCOPE(atomicCAS, T) \
    SIMULATOR_COMPARE_AND_SWAP_IN_SCOPE(atomicCAS_block, T) \
    SIMULATOR_COMPARE_AND_SWAP_IN_SCOPE(atomicCAS_system, T)

#define SIMULATOR_BITS_AND_BOUNDS(T) \
    SIMULATOR_FETCH(atomicAnd, T, and) \
    SIMULATOR_FETCH(atomicOr, T, or) \
    SIMULATOR_FETCH(atomicXor, T, xor) \
    SIMULATOR_FETCH(atomicMin, T, min) \
    SIMULATOR_FETCH(atomicMax, T, max)
#define SIMULATOR_INTEGER_ATOMICS(T) \
    SIMULATOR_FETCH(atomicAdd, T, add) \
    SIMULATOR_BITS_AND_BOUNDS(T) \
    SIMULATOR_EXCHANGE(T) \
    SIMULATOR_COMPARE_AND_SWAP(T)

SIMULATOR_INTEGER_ATOMICS(int)
SIMULATOR_INTEGER_ATOMICS(unsigned)
SIMULATOR_INTEGER_ATOMICS(unsigned long long)
SIMULATOR_BITS_AND_BOUNDS(long long)
SIMULATOR_FETCH(atomicSub, int, sub)
SIMULATOR_FETCH(atomicSub, unsigned, sub)
SIMULATOR_FETCH(atomicAdd, float, add)
SIMULATOR_FETCH(atomicAdd, double, add)
SIMULATOR_EXCHANGE(float)
SIMULATOR_COMPARE_AND_SWAP(unsigned short)
SIMULATOR_UPDATE(atomicInc, unsigned, old >= value ? 0 : old + 1)
SIMULATOR_UPDATE(atomicDec, unsigned, old == 0 || old > value ? value : old - 1)

// HIP has more than CUDA.
#ifndef __CUDACC__
SIMULATOR_INTEGER_ATOMICS(unsigned long)
SIMULATOR_FETCH(atomicSub, unsigned long, sub)
SIMULATOR_FETCH(atomicSub, unsigned long long, sub)
SIMULATOR_EXCHANGE(double)
#define SIMULATOR_REAL_ATOMICS(T) \
    SIMULATOR_FETCH(atomicSub, T, sub) \
    SIMULATOR_UPDATE(atomicMin, T, value < old ? value : old) \
    SIMULATOR_UPDATE(atomicMax, T, value > old ? value : old) \
    SIMULATOR_COMPARE_AND_SWAP(T) \
    SIMULATOR_ATOMIC_IN_SCOPE(unsafeAtomicAdd, T, return atomicAdd(address, value);) \
    SIMULATOR_ATOMIC_IN_SCOPE(safeAtomicAdd, T, return atomicAdd(address, value);)
SIMULATOR_REAL_ATOMICS(float)
SIMULATOR_REAL_ATOMICS(double)
#endif

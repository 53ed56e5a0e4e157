// What device code may call of the C library. Each overloads the host's function of that name.
#pragma once
#include <simulator/threads.h>

extern "C" {
__device__ void* __simulator_malloc(size_t bytes);
__device__ void __simulator_free(const void* site, void* address);
__device__ __attribute__((noreturn)) void __simulator_assert(const void* site, const char* condition, const char* file, unsigned line, const char* function);

__device__ __attribute__((format(printf, 1, 2))) int printf(const char* format, ...);

SIMULATOR_DEVICE void* malloc(size_t bytes) { return __simulator_malloc(bytes); }
SIMULATOR_DEVICE void free(void* address) { __simulator_free(__simulator_site, address); }
SIMULATOR_DEVICE void* memcpy(void* to, const void* from, size_t bytes) { return __builtin_memcpy(to, from, bytes); }
SIMULATOR_DEVICE void* memset(void* to, int byte, size_t bytes) { return __builtin_memset(to, byte, bytes); }
SIMULATOR_DEVICE __attribute__((noreturn)) void abort() { __builtin_trap(); }

// The C library's `assert` calls this.
SIMULATOR_DEVICE __attribute__((noreturn)) void __assert_fail(const char* condition, const char* file, unsigned line, const char* function) {
    __simulator_assert(__simulator_site, condition, file, line, function);
}

// A virtual table names these in place of a function that must not be called.
__attribute__((weak, noreturn)) __device__ void __cxa_pure_virtual() { __builtin_trap(); }
__attribute__((weak, noreturn)) __device__ void __cxa_deleted_virtual() { __builtin_trap(); }
}

// nvcc and hipcc give these to every file, and programs rely on it.
#include <assert.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
// Clang's version of this header gives device code `new` and `delete`.
#include <new>

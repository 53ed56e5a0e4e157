// float4, int2 and their kin, with the vendors' sizes and alignments. Plain C can include this.
#pragma once
#include <simulator/basics.h>

// AMD aligns a vector of two or four to its size. NVIDIA does too, but to at most 16 bytes.
#ifdef __HIP_PLATFORM_AMD__
#define SIMULATOR_ALIGNED(bytes) __attribute__((aligned(bytes)))
#else
#define SIMULATOR_ALIGNED(bytes) __attribute__((aligned((bytes) < 16 ? (bytes) : 16)))
#endif

// Only HIP's vectors have constructors.
#if defined(__HIP_PLATFORM_AMD__) && defined(__cplusplus)
#define SIMULATOR_CONSTRUCTORS_2(V, T) \
    V() = default; \
    constexpr explicit V(T all) : x(all), y(all) {} \
    template <class X, class Y> constexpr V(X a, Y b) : x((T)a), y((T)b) {}
#define SIMULATOR_CONSTRUCTORS_3(V, T) \
    V() = default; \
    constexpr explicit V(T all) : x(all), y(all), z(all) {} \
    template <class X, class Y, class Z> constexpr V(X a, Y b, Z c) : x((T)a), y((T)b), z((T)c) {}
#define SIMULATOR_CONSTRUCTORS_4(V, T) \
    V() = default; \
    constexpr explicit V(T all) : x(all), y(all), z(all), w(all) {} \
    template <class X, class Y, class Z, class W> constexpr V(X a, Y b, Z c, W d) : x((T)a), y((T)b), z((T)c), w((T)d) {}
#else
#define SIMULATOR_CONSTRUCTORS_2(V, T)
#define SIMULATOR_CONSTRUCTORS_3(V, T)
#define SIMULATOR_CONSTRUCTORS_4(V, T)
#endif

#define SIMULATOR_MAKE(V, parameters, ...) \
    static __inline__ __attribute__((always_inline)) __host__ __device__ V make_##V parameters { \
        V vector = {__VA_ARGS__}; \
        return vector; \
    }

#define SIMULATOR_VECTORS_1_2_4(NAME, T) \
    typedef struct NAME##1 { T x; } NAME##1; \
    typedef struct SIMULATOR_ALIGNED(2 * sizeof(T)) NAME##2 { T x, y; SIMULATOR_CONSTRUCTORS_2(NAME##2, T) } NAME##2; \
    typedef struct SIMULATOR_ALIGNED(4 * sizeof(T)) NAME##4 { T x, y, z, w; SIMULATOR_CONSTRUCTORS_4(NAME##4, T) } NAME##4; \
    SIMULATOR_MAKE(NAME##1, (T x), x) \
    SIMULATOR_MAKE(NAME##2, (T x, T y), x, y) \
    SIMULATOR_MAKE(NAME##4, (T x, T y, T z, T w), x, y, z, w)

#define SIMULATOR_VECTORS(NAME, T) \
    SIMULATOR_VECTORS_1_2_4(NAME, T) \
    typedef struct NAME##3 { T x, y, z; SIMULATOR_CONSTRUCTORS_3(NAME##3, T) } NAME##3; \
    SIMULATOR_MAKE(NAME##3, (T x, T y, T z), x, y, z)

SIMULATOR_VECTORS(char, signed char)
SIMULATOR_VECTORS(uchar, unsigned char)
SIMULATOR_VECTORS(short, short)
SIMULATOR_VECTORS(ushort, unsigned short)
SIMULATOR_VECTORS(int, int)
SIMULATOR_VECTORS(long, long)
SIMULATOR_VECTORS(ulong, unsigned long)
SIMULATOR_VECTORS(longlong, long long)
SIMULATOR_VECTORS(ulonglong, unsigned long long)
SIMULATOR_VECTORS(float, float)
SIMULATOR_VECTORS(double, double)

// uint3 is the type of threadIdx, so basics.h has it.
SIMULATOR_VECTORS_1_2_4(uint, unsigned int)
SIMULATOR_MAKE(uint3, (unsigned int x, unsigned int y, unsigned int z), x, y, z)

#undef SIMULATOR_ALIGNED
#undef SIMULATOR_CONSTRUCTORS_2
#undef SIMULATOR_CONSTRUCTORS_3
#undef SIMULATOR_CONSTRUCTORS_4
#undef SIMULATOR_MAKE
#undef SIMULATOR_VECTORS_1_2_4
#undef SIMULATOR_VECTORS

// CUDA has no operators on vectors: programs define their own, which ours would clash with.
#if defined(__HIP_PLATFORM_AMD__) && defined(__cplusplus)
#include <simulator/vector_operators.h>
#endif

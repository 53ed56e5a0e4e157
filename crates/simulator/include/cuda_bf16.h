// bfloat16, which has a float's range and 8 bits of precision: its conversions and operators.
#pragma once
#include <simulator/half.h>

#ifdef __cplusplus
struct __nv_bfloat16 : __simulator::Float16<7> {
    __nv_bfloat16() = default;
    __host__ __device__ __nv_bfloat16(double x) : Float16(x) {}
};
typedef __nv_bfloat16 nv_bfloat16;

inline __host__ __device__ nv_bfloat16 __float2bfloat16(float x) { return x; }
inline __host__ __device__ nv_bfloat16 __float2bfloat16_rn(float x) { return x; }
inline __host__ __device__ float __bfloat162float(nv_bfloat16 x) { return x; }

#define SIMULATOR_ARITHMETIC(OP, NAME) \
    inline __host__ __device__ nv_bfloat16 NAME(nv_bfloat16 a, nv_bfloat16 b) { return (double)a OP (double)b; } \
    inline __host__ __device__ nv_bfloat16 operator OP(nv_bfloat16 a, nv_bfloat16 b) { return NAME(a, b); } \
    inline __host__ __device__ nv_bfloat16& operator OP##=(nv_bfloat16& a, nv_bfloat16 b) { return a = NAME(a, b); }
SIMULATOR_ARITHMETIC(+, __hadd) SIMULATOR_ARITHMETIC(-, __hsub) SIMULATOR_ARITHMETIC(*, __hmul) SIMULATOR_ARITHMETIC(/, __hdiv)
#undef SIMULATOR_ARITHMETIC
#endif

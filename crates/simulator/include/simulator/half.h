// Half precision. Each operation is done in double and rounded once, which gives the GPU's result.
#pragma once
#include <simulator/vector_types.h>

#ifdef __cplusplus
#define SIMULATOR_HALF inline __host__ __device__

namespace __simulator {

// A float of 16 bits: a sign, an exponent and `fraction_bits`.
template <int fraction_bits> struct Float16 {
    enum { one = 1 << fraction_bits, infinity = 0x8000 - one, bias = infinity / one / 2 };
    unsigned short bits;

    Float16() = default;
    SIMULATOR_HALF Float16(double x) {
        double magnitude = __builtin_fabs(x);
        int rounded = infinity;
        if (magnitude < __builtin_scalbn(2, bias)) {
            // The smallest numbers all have the lowest exponent, and no leading bit.
            int exponent = magnitude < __builtin_scalbn(2, -bias) ? 1 - bias : __builtin_ilogb(magnitude);
            // The leading bit, and a carry from the rounding, add to the exponent.
            rounded = (exponent + bias - 1) * one + (int)__builtin_rint(__builtin_scalbn(magnitude, fraction_bits - exponent));
        }
        bits = (unsigned short)(__builtin_isnan(x) ? 0x7fff : __builtin_signbit(x) ? 0x8000 | rounded : rounded);
    }
    SIMULATOR_HALF operator float() const {
        int exponent = (bits & 0x7fff) / one, fraction = bits % one;
        float magnitude = exponent * one == infinity ? (fraction ? __builtin_nanf("") : __builtin_inff())
                        : exponent == 0 ? __builtin_scalbnf((float)fraction, 1 - bias - fraction_bits)
                                        : __builtin_scalbnf((float)(one + fraction), exponent - bias - fraction_bits);
        return bits & 0x8000 ? -magnitude : magnitude;
    }
};

}  // namespace __simulator

struct __half : __simulator::Float16<10> {
    __half() = default;
    SIMULATOR_HALF __half(double x) : Float16(x) {}
};

struct __align__(4) __half2 {
    __half x, y;
    __half2() = default;
    SIMULATOR_HALF __half2(__half low, __half high) : x(low), y(high) {}
};

typedef __half half;
typedef __half2 half2;

SIMULATOR_HALF half __float2half(float x) { return x; }
SIMULATOR_HALF half __float2half_rn(float x) { return x; }
SIMULATOR_HALF half __double2half(double x) { return x; }
SIMULATOR_HALF half __int2half_rn(int x) { return x; }
SIMULATOR_HALF half __uint2half_rn(unsigned int x) { return x; }
SIMULATOR_HALF float __half2float(half x) { return x; }
SIMULATOR_HALF half __ushort_as_half(unsigned short bits) { half x; x.bits = bits; return x; }
SIMULATOR_HALF half __short_as_half(short bits) { return __ushort_as_half((unsigned short)bits); }
SIMULATOR_HALF unsigned short __half_as_ushort(half x) { return x.bits; }
SIMULATOR_HALF short __half_as_short(half x) { return (short)__half_as_ushort(x); }

SIMULATOR_HALF half2 make_half2(half low, half high) { return half2(low, high); }
SIMULATOR_HALF half2 __halves2half2(half low, half high) { return half2(low, high); }
SIMULATOR_HALF half2 __half2half2(half x) { return half2(x, x); }
SIMULATOR_HALF half2 __float2half2_rn(float x) { return half2(x, x); }
SIMULATOR_HALF half2 __floats2half2_rn(float low, float high) { return half2(low, high); }
SIMULATOR_HALF half2 __float22half2_rn(float2 pair) { return half2(pair.x, pair.y); }
SIMULATOR_HALF float2 __half22float2(half2 pair) { return make_float2(pair.x, pair.y); }
SIMULATOR_HALF half __low2half(half2 pair) { return pair.x; }
SIMULATOR_HALF half __high2half(half2 pair) { return pair.y; }
SIMULATOR_HALF float __low2float(half2 pair) { return pair.x; }
SIMULATOR_HALF float __high2float(half2 pair) { return pair.y; }
SIMULATOR_HALF half2 __lowhigh2highlow(half2 pair) { return half2(pair.y, pair.x); }

#define SIMULATOR_ARITHMETIC(OP, NAME, PAIR_NAME) \
    SIMULATOR_HALF half NAME(half a, half b) { return (double)a OP (double)b; } \
    SIMULATOR_HALF half2 PAIR_NAME(half2 a, half2 b) { return half2(NAME(a.x, b.x), NAME(a.y, b.y)); } \
    SIMULATOR_HALF half operator OP(half a, half b) { return NAME(a, b); } \
    SIMULATOR_HALF half2 operator OP(half2 a, half2 b) { return PAIR_NAME(a, b); } \
    SIMULATOR_HALF half& operator OP##=(half& a, half b) { return a = NAME(a, b); } \
    SIMULATOR_HALF half2& operator OP##=(half2& a, half2 b) { return a = PAIR_NAME(a, b); }
SIMULATOR_ARITHMETIC(+, __hadd, __hadd2)
SIMULATOR_ARITHMETIC(-, __hsub, __hsub2)
SIMULATOR_ARITHMETIC(*, __hmul, __hmul2)
SIMULATOR_ARITHMETIC(/, __hdiv, __h2div)

SIMULATOR_HALF half __hfma(half a, half b, half c) { return (double)a * (double)b + (double)c; }
SIMULATOR_HALF half2 __hfma2(half2 a, half2 b, half2 c) { return half2(__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)); }
SIMULATOR_HALF half __hmin(half a, half b) { return __builtin_fminf(a, b); }
SIMULATOR_HALF half __hmax(half a, half b) { return __builtin_fmaxf(a, b); }
SIMULATOR_HALF half2 __hmin2(half2 a, half2 b) { return half2(__hmin(a.x, b.x), __hmin(a.y, b.y)); }
SIMULATOR_HALF half2 __hmax2(half2 a, half2 b) { return half2(__hmax(a.x, b.x), __hmax(a.y, b.y)); }

#define SIMULATOR_COMPARISON(OP, NAME) \
    SIMULATOR_HALF bool NAME(half a, half b) { return (float)a OP (float)b; } \
    SIMULATOR_HALF bool operator OP(half a, half b) { return NAME(a, b); }
SIMULATOR_COMPARISON(==, __heq) SIMULATOR_COMPARISON(!=, __hneu)
SIMULATOR_COMPARISON(<, __hlt) SIMULATOR_COMPARISON(<=, __hle) SIMULATOR_COMPARISON(>, __hgt) SIMULATOR_COMPARISON(>=, __hge)
SIMULATOR_HALF bool __hne(half a, half b) { return a < b || a > b; }  // Unlike `!=`, this is false for a NaN.
SIMULATOR_HALF bool __hisnan(half x) { return x != x; }
SIMULATOR_HALF int __hisinf(half x) { return __builtin_isinf_sign((float)x); }

#define SIMULATOR_UNARY(NAME, PAIR_NAME, FUNCTION) \
    SIMULATOR_HALF half NAME(half x) { return FUNCTION((double)x); } \
    SIMULATOR_HALF half2 PAIR_NAME(half2 pair) { return half2(NAME(pair.x), NAME(pair.y)); }
SIMULATOR_UNARY(__hneg, __hneg2, -) SIMULATOR_UNARY(operator-, operator-, -) SIMULATOR_UNARY(__habs, __habs2, __builtin_fabs)
SIMULATOR_UNARY(hsqrt, h2sqrt, __builtin_sqrt) SIMULATOR_UNARY(hrsqrt, h2rsqrt, 1 / __builtin_sqrt) SIMULATOR_UNARY(hrcp, h2rcp, 1 /)
SIMULATOR_UNARY(hexp, h2exp, __builtin_exp) SIMULATOR_UNARY(hexp2, h2exp2, __builtin_exp2)
SIMULATOR_UNARY(hlog, h2log, __builtin_log) SIMULATOR_UNARY(hlog2, h2log2, __builtin_log2)
SIMULATOR_UNARY(hsin, h2sin, __builtin_sin) SIMULATOR_UNARY(hcos, h2cos, __builtin_cos)
SIMULATOR_UNARY(hfloor, h2floor, __builtin_floor) SIMULATOR_UNARY(hceil, h2ceil, __builtin_ceil)
SIMULATOR_UNARY(htrunc, h2trunc, __builtin_trunc) SIMULATOR_UNARY(hrint, h2rint, __builtin_rint)

#ifdef __SIMULATOR__
#include <simulator/intrinsics.h>
SIMULATOR_DEVICE int __half2int_rn(half x) { return __float2int_rn(x); }
SIMULATOR_DEVICE int __half2int_rz(half x) { return __float2int_rz(x); }

SIMULATOR_DEVICE half atomicAdd(half* address, half value) {
    unsigned short seen = 0, expected;
    do {
        expected = seen;
        seen = atomicCAS((unsigned short*)address, expected, __half_as_ushort(__ushort_as_half(expected) + value));
    } while (seen != expected);
    return __ushort_as_half(seen);
}
// As on a GPU, each element is updated atomically, but not the two together.
SIMULATOR_DEVICE half2 atomicAdd(half2* address, half2 value) { return half2(atomicAdd(&address->x, value.x), atomicAdd(&address->y, value.y)); }
#endif

#undef SIMULATOR_HALF
#undef SIMULATOR_ARITHMETIC
#undef SIMULATOR_COMPARISON
#undef SIMULATOR_UNARY
#endif

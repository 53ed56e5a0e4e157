// The intrinsics that one thread computes alone: fast maths, rounding, bits, casts and cached loads.
#pragma once
#ifdef __SIMULATOR__
#include <fenv.h>
#include <simulator/math.h>

// The fast versions are as exact here as the ordinary ones. glibc declares most of these names for the host.
SIMULATOR_DEVICE float __sinf(float x) { return sinf(x); }
SIMULATOR_DEVICE float __cosf(float x) { return cosf(x); }
SIMULATOR_DEVICE float __tanf(float x) { return tanf(x); }
SIMULATOR_DEVICE void __sincosf(float x, float* sine, float* cosine) { sincosf(x, sine, cosine); }
SIMULATOR_DEVICE float __expf(float x) { return expf(x); }
SIMULATOR_DEVICE float __exp10f(float x) { return powf(10, x); }
SIMULATOR_DEVICE float __logf(float x) { return logf(x); }
SIMULATOR_DEVICE float __log2f(float x) { return log2f(x); }
SIMULATOR_DEVICE float __log10f(float x) { return log10f(x); }
SIMULATOR_DEVICE float __powf(float x, float y) { return exp2f(y * log2f(x)); }  // As on a GPU, a negative x gives NaN.
SIMULATOR_DEVICE float __fdividef(float x, float y) { return x / y; }
SIMULATOR_DEVICE float __frsqrt_rn(float x) { return (float)(1 / sqrt((double)x)); }
SIMULATOR_DEVICE float __saturatef(float x) { return fminf(fmaxf(x, 0), 1); }

extern "C" __device__ int fesetround(int) noexcept;

namespace __simulator {

enum Operation { add, subtract, multiply, divide, fused_multiply_add, square_root, convert };

// Does one operation in the given rounding mode. `volatile` keeps it between the two changes of mode,
// and stops the compiler from fusing it with its neighbours.
template <class Result, class T> SIMULATOR_DEVICE Result rounded(Operation operation, int mode, T a, T b = 0, T c = 0) {
    if (mode != FE_TONEAREST) fesetround(mode);
    volatile T first = a;
    Result x = (Result)first, y = (Result)b, z = (Result)c;
    volatile Result result = operation == add ? x + y
                           : operation == subtract ? x - y
                           : operation == multiply ? x * y
                           : operation == divide ? x / y
                           : operation == fused_multiply_add ? fma(x, y, z)
                           : operation == square_root ? sqrt(x) : x;
    if (mode != FE_TONEAREST) fesetround(FE_TONEAREST);
    return result;
}

// A GPU clamps a number that the integer type cannot hold, where C leaves the result undefined.
template <class Integer> SIMULATOR_DEVICE Integer clamped(double whole) {
    const bool is_signed = Integer(-1) < 0;
    const Integer highest = Integer(~0ull >> (64 - 8 * sizeof(Integer) + is_signed)), lowest = Integer(~highest);
    return isnan(whole) ? 0 : whole >= (double)highest ? highest : whole <= (double)lowest ? lowest : (Integer)whole;
}

}  // namespace __simulator

#define SIMULATOR_ROUNDED(OPERATION, MODE, T, ...) { return __simulator::rounded<T>(__simulator::OPERATION, MODE, __VA_ARGS__); }
#define SIMULATOR_ARITHMETIC(T, PREFIX, FMA, SUFFIX, MODE) \
    SIMULATOR_DEVICE T PREFIX##add##SUFFIX(T a, T b) SIMULATOR_ROUNDED(add, MODE, T, a, b) \
    SIMULATOR_DEVICE T PREFIX##sub##SUFFIX(T a, T b) SIMULATOR_ROUNDED(subtract, MODE, T, a, b) \
    SIMULATOR_DEVICE T PREFIX##mul##SUFFIX(T a, T b) SIMULATOR_ROUNDED(multiply, MODE, T, a, b) \
    SIMULATOR_DEVICE T PREFIX##div##SUFFIX(T a, T b) SIMULATOR_ROUNDED(divide, MODE, T, a, b) \
    SIMULATOR_DEVICE T PREFIX##rcp##SUFFIX(T a) SIMULATOR_ROUNDED(divide, MODE, T, T(1), a) \
    SIMULATOR_DEVICE T PREFIX##sqrt##SUFFIX(T a) SIMULATOR_ROUNDED(square_root, MODE, T, a) \
    SIMULATOR_DEVICE T FMA##SUFFIX(T a, T b, T c) SIMULATOR_ROUNDED(fused_multiply_add, MODE, T, a, b, c)
#define SIMULATOR_CONVERSIONS(NAME, Integer, SUFFIX, MODE, TO_WHOLE) \
    SIMULATOR_DEVICE Integer __float2##NAME##SUFFIX(float x) { return __simulator::clamped<Integer>(TO_WHOLE((double)x)); } \
    SIMULATOR_DEVICE Integer __double2##NAME##SUFFIX(double x) { return __simulator::clamped<Integer>(TO_WHOLE(x)); } \
    SIMULATOR_DEVICE float __##NAME##2float##SUFFIX(Integer x) SIMULATOR_ROUNDED(convert, MODE, float, x) \
    SIMULATOR_DEVICE double __##NAME##2double##SUFFIX(Integer x) SIMULATOR_ROUNDED(convert, MODE, double, x)
#define SIMULATOR_ROUNDING_MODE(SUFFIX, MODE, TO_WHOLE) \
    SIMULATOR_ARITHMETIC(float, __f, __fmaf, SUFFIX, MODE) \
    SIMULATOR_ARITHMETIC(double, __d, __fma, SUFFIX, MODE) \
    SIMULATOR_CONVERSIONS(int, int, SUFFIX, MODE, TO_WHOLE) \
    SIMULATOR_CONVERSIONS(uint, unsigned int, SUFFIX, MODE, TO_WHOLE) \
    SIMULATOR_CONVERSIONS(ll, long long, SUFFIX, MODE, TO_WHOLE) \
    SIMULATOR_CONVERSIONS(ull, unsigned long long, SUFFIX, MODE, TO_WHOLE) \
    SIMULATOR_DEVICE float __double2float##SUFFIX(double x) SIMULATOR_ROUNDED(convert, MODE, float, x)

SIMULATOR_ROUNDING_MODE(_rn, FE_TONEAREST, rint)
SIMULATOR_ROUNDING_MODE(_rz, FE_TOWARDZERO, trunc)
SIMULATOR_ROUNDING_MODE(_ru, FE_UPWARD, ceil)
SIMULATOR_ROUNDING_MODE(_rd, FE_DOWNWARD, floor)

#undef SIMULATOR_ROUNDED
#undef SIMULATOR_ARITHMETIC
#undef SIMULATOR_CONVERSIONS
#undef SIMULATOR_ROUNDING_MODE

SIMULATOR_DEVICE int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
SIMULATOR_DEVICE unsigned int __float_as_uint(float x) { return __builtin_bit_cast(unsigned int, x); }
SIMULATOR_DEVICE float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
SIMULATOR_DEVICE float __uint_as_float(unsigned int x) { return __builtin_bit_cast(float, x); }
SIMULATOR_DEVICE long long __double_as_longlong(double x) { return __builtin_bit_cast(long long, x); }
SIMULATOR_DEVICE double __longlong_as_double(long long x) { return __builtin_bit_cast(double, x); }
SIMULATOR_DEVICE int __double2hiint(double x) { return (int)(__double_as_longlong(x) >> 32); }
SIMULATOR_DEVICE int __double2loint(double x) { return (int)__double_as_longlong(x); }
SIMULATOR_DEVICE double __hiloint2double(int high, int low) { return __builtin_bit_cast(double, (unsigned long long)high << 32 | (unsigned int)low); }

SIMULATOR_DEVICE int __popc(unsigned int x) { return __builtin_popcount(x); }
SIMULATOR_DEVICE int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
SIMULATOR_DEVICE int __clz(int x) { return x ? __builtin_clz((unsigned int)x) : 32; }
SIMULATOR_DEVICE int __clzll(long long x) { return x ? __builtin_clzll((unsigned long long)x) : 64; }
SIMULATOR_DEVICE int __ffs(int x) { return __builtin_ffs(x); }
SIMULATOR_DEVICE int __ffsll(long long x) { return __builtin_ffsll(x); }
SIMULATOR_DEVICE unsigned int __brev(unsigned int x) { return __builtin_bitreverse32(x); }
SIMULATOR_DEVICE unsigned long long __brevll(unsigned long long x) { return __builtin_bitreverse64(x); }

SIMULATOR_DEVICE unsigned int __byte_perm(unsigned int low, unsigned int high, unsigned int selectors) {
    unsigned long long bytes = (unsigned long long)high << 32 | low;
    unsigned int result = 0;
    for (int i = 0; i < 4; i++) result |= (unsigned int)(bytes >> 8 * (selectors >> 4 * i & 7) & 0xff) << 8 * i;
    return result;
}
SIMULATOR_DEVICE unsigned int __funnelshift_lc(unsigned int low, unsigned int high, unsigned int shift) {
    return (unsigned int)(((unsigned long long)high << 32 | low) << min(shift, 32u) >> 32);
}
SIMULATOR_DEVICE unsigned int __funnelshift_rc(unsigned int low, unsigned int high, unsigned int shift) {
    return (unsigned int)(((unsigned long long)high << 32 | low) >> min(shift, 32u));
}
SIMULATOR_DEVICE unsigned int __funnelshift_l(unsigned int low, unsigned int high, unsigned int shift) { return __funnelshift_lc(low, high, shift & 31); }
SIMULATOR_DEVICE unsigned int __funnelshift_r(unsigned int low, unsigned int high, unsigned int shift) { return __funnelshift_rc(low, high, shift & 31); }

SIMULATOR_DEVICE unsigned int __umul24(unsigned int a, unsigned int b) { return (a & 0xffffff) * (b & 0xffffff); }
SIMULATOR_DEVICE int __mul24(int a, int b) { return (int)((long long)((int)((unsigned int)a << 8) >> 8) * ((int)((unsigned int)b << 8) >> 8)); }
SIMULATOR_DEVICE int __mulhi(int a, int b) { return (int)((long long)a * b >> 32); }
SIMULATOR_DEVICE unsigned int __umulhi(unsigned int a, unsigned int b) { return (unsigned int)((unsigned long long)a * b >> 32); }
SIMULATOR_DEVICE long long __mul64hi(long long a, long long b) { return (long long)((__int128_t)a * b >> 64); }
SIMULATOR_DEVICE unsigned long long __umul64hi(unsigned long long a, unsigned long long b) { return (unsigned long long)((__uint128_t)a * b >> 64); }
SIMULATOR_DEVICE int __hadd(int a, int b) { return (int)(((long long)a + b) >> 1); }
SIMULATOR_DEVICE int __rhadd(int a, int b) { return (int)(((long long)a + b + 1) >> 1); }
SIMULATOR_DEVICE unsigned int __uhadd(unsigned int a, unsigned int b) { return (unsigned int)(((unsigned long long)a + b) >> 1); }
SIMULATOR_DEVICE unsigned int __urhadd(unsigned int a, unsigned int b) { return (unsigned int)(((unsigned long long)a + b + 1) >> 1); }
SIMULATOR_DEVICE unsigned int __sad(int a, int b, unsigned int sum) { return (unsigned int)max(a, b) - (unsigned int)min(a, b) + sum; }
SIMULATOR_DEVICE unsigned int __usad(unsigned int a, unsigned int b, unsigned int sum) { return max(a, b) - min(a, b) + sum; }

#ifdef __HIP_PLATFORM_AMD__
SIMULATOR_DEVICE unsigned int __bitextract_u32(unsigned int x, unsigned int offset, unsigned int width) { return x >> (offset & 31) & ((1u << (width & 31)) - 1); }
SIMULATOR_DEVICE unsigned long long __bitextract_u64(unsigned long long x, unsigned int offset, unsigned int width) { return x >> (offset & 63) & ((1ull << (width & 63)) - 1); }
#endif

// These differ from a plain load or store only in how a GPU caches them.
#define SIMULATOR_LOAD(NAME) template <class T> SIMULATOR_DEVICE T NAME(const T* address) { return *address; }
#define SIMULATOR_STORE(NAME) template <class T, class Value> SIMULATOR_DEVICE void NAME(T* address, Value value) { *address = value; }
SIMULATOR_LOAD(__ldg) SIMULATOR_LOAD(__ldca) SIMULATOR_LOAD(__ldcg) SIMULATOR_LOAD(__ldcs) SIMULATOR_LOAD(__ldlu) SIMULATOR_LOAD(__ldcv)
SIMULATOR_STORE(__stwb) SIMULATOR_STORE(__stcg) SIMULATOR_STORE(__stcs) SIMULATOR_STORE(__stwt)
#undef SIMULATOR_LOAD
#undef SIMULATOR_STORE
#endif

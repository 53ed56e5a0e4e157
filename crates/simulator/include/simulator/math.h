// The maths library of device code, in the C and std:: spellings. The host's libm does the work.
#pragma once
#ifdef __SIMULATOR__
#include <simulator/basics.h>
#include <stdlib.h>

// nvcc and hipcc give every file M_PI and the host's sqrt. This macro gets them from C's <math.h>
// without <cmath>, which alone takes longer to compile than a small program does.
#define _GLIBCXX_INCLUDE_NEXT_C_HEADERS
#include <math.h>
#undef _GLIBCXX_INCLUDE_NEXT_C_HEADERS

#define SIMULATOR_HOST_DEVICE static inline __attribute__((always_inline, nodebug)) __host__ __device__

namespace __simulator {
template <class T> struct OnlyFloat {};
template <> struct OnlyFloat<float> { typedef int type; };
template <class T> struct OnlyReal : OnlyFloat<T> {};
template <> struct OnlyReal<double> { typedef int type; };
}  // namespace __simulator

// The overloads for float are templates, so that they give way to those of <cmath> if the program includes it.
#define SIMULATOR_FLOAT_OVERLOAD template <class F, typename __simulator::OnlyFloat<F>::type = 0> SIMULATOR_HOST_DEVICE

// Defines NAME for double and float, and NAMEf. `PARAMETERS(T)` and `RESULT(T)` give the signature for the type T.
#define SIMULATOR_LIBM(RESULT, NAME, PARAMETERS, ...) \
    SIMULATOR_DEVICE RESULT(double) NAME(PARAMETERS(double)) { return __builtin_##NAME(__VA_ARGS__); } \
    SIMULATOR_DEVICE RESULT(float) NAME##f(PARAMETERS(float)) { return __builtin_##NAME##f(__VA_ARGS__); } \
    SIMULATOR_FLOAT_OVERLOAD RESULT(F) NAME(PARAMETERS(F)) { return __builtin_##NAME##f(__VA_ARGS__); } \
    namespace std { using ::NAME; using ::NAME##f; }
#define SIMULATOR_SAME(T) T
#define SIMULATOR_INT(T) int
#define SIMULATOR_LONG(T) long
#define SIMULATOR_LONG_LONG(T) long long
#define SIMULATOR_X(T) T x
#define SIMULATOR_X_N(T) T x, int n
#define SIMULATOR_X_Y(T) T x, T y
#define SIMULATOR_X_Y_Z(T) T x, T y, T z
#define SIMULATOR_UNARY(NAME) SIMULATOR_LIBM(SIMULATOR_SAME, NAME, SIMULATOR_X, x)
#define SIMULATOR_BINARY(NAME) SIMULATOR_LIBM(SIMULATOR_SAME, NAME, SIMULATOR_X_Y, x, y)

SIMULATOR_UNARY(sin) SIMULATOR_UNARY(cos) SIMULATOR_UNARY(tan) SIMULATOR_UNARY(asin) SIMULATOR_UNARY(acos) SIMULATOR_UNARY(atan)
SIMULATOR_UNARY(sinh) SIMULATOR_UNARY(cosh) SIMULATOR_UNARY(tanh) SIMULATOR_UNARY(asinh) SIMULATOR_UNARY(acosh) SIMULATOR_UNARY(atanh)
SIMULATOR_UNARY(exp) SIMULATOR_UNARY(exp2) SIMULATOR_UNARY(expm1)
SIMULATOR_UNARY(log) SIMULATOR_UNARY(log2) SIMULATOR_UNARY(log10) SIMULATOR_UNARY(log1p) SIMULATOR_UNARY(logb)
SIMULATOR_UNARY(sqrt) SIMULATOR_UNARY(cbrt) SIMULATOR_UNARY(fabs)
SIMULATOR_UNARY(erf) SIMULATOR_UNARY(erfc) SIMULATOR_UNARY(tgamma) SIMULATOR_UNARY(lgamma)
SIMULATOR_UNARY(ceil) SIMULATOR_UNARY(floor) SIMULATOR_UNARY(trunc) SIMULATOR_UNARY(round) SIMULATOR_UNARY(rint) SIMULATOR_UNARY(nearbyint)
SIMULATOR_BINARY(pow) SIMULATOR_BINARY(atan2) SIMULATOR_BINARY(hypot) SIMULATOR_BINARY(fmod) SIMULATOR_BINARY(remainder)
SIMULATOR_BINARY(fmin) SIMULATOR_BINARY(fmax) SIMULATOR_BINARY(fdim) SIMULATOR_BINARY(copysign) SIMULATOR_BINARY(nextafter)
SIMULATOR_LIBM(SIMULATOR_SAME, fma, SIMULATOR_X_Y_Z, x, y, z)
SIMULATOR_LIBM(SIMULATOR_SAME, ldexp, SIMULATOR_X_N, x, n)
SIMULATOR_LIBM(SIMULATOR_SAME, scalbn, SIMULATOR_X_N, x, n)
SIMULATOR_LIBM(SIMULATOR_INT, ilogb, SIMULATOR_X, x)
SIMULATOR_LIBM(SIMULATOR_LONG, lrint, SIMULATOR_X, x)
SIMULATOR_LIBM(SIMULATOR_LONG, lround, SIMULATOR_X, x)
SIMULATOR_LIBM(SIMULATOR_LONG_LONG, llrint, SIMULATOR_X, x)
SIMULATOR_LIBM(SIMULATOR_LONG_LONG, llround, SIMULATOR_X, x)

// C has these as macros, and C++ as functions.
#undef isnan
#undef isinf
#undef isfinite
#undef isnormal
#undef signbit
#define SIMULATOR_PREDICATE(NAME) \
    template <class R, typename __simulator::OnlyReal<R>::type = 0> SIMULATOR_HOST_DEVICE bool NAME(R x) { return __builtin_##NAME(x); } \
    namespace std { using ::NAME; }
SIMULATOR_PREDICATE(isnan) SIMULATOR_PREDICATE(isinf) SIMULATOR_PREDICATE(isfinite) SIMULATOR_PREDICATE(isnormal) SIMULATOR_PREDICATE(signbit)

// libm cannot follow a device pointer, so the functions that take one are written out.
SIMULATOR_DEVICE double frexp(double x, int* exponent) {
    *exponent = x == 0 || !isfinite(x) ? 0 : ilogb(x) + 1;
    return scalbn(x, -*exponent);
}
SIMULATOR_DEVICE float frexpf(float x, int* exponent) { return (float)frexp((double)x, exponent); }
SIMULATOR_DEVICE float frexp(float x, int* exponent) { return frexpf(x, exponent); }
SIMULATOR_DEVICE double modf(double x, double* whole) { *whole = trunc(x); return copysign(isinf(x) ? 0 : x - *whole, x); }
SIMULATOR_DEVICE float modff(float x, float* whole) { *whole = truncf(x); return copysignf(isinf(x) ? 0 : x - *whole, x); }
SIMULATOR_DEVICE float modf(float x, float* whole) { return modff(x, whole); }
template <int = 0> float modf(float x, float* whole) { return modff(x, whole); }
SIMULATOR_DEVICE void sincos(double x, double* sine, double* cosine) { *sine = sin(x); *cosine = cos(x); }
SIMULATOR_DEVICE void sincosf(float x, float* sine, float* cosine) { *sine = sinf(x); *cosine = cosf(x); }
SIMULATOR_FLOAT_OVERLOAD void sincos(F x, F* sine, F* cosine) { sincosf(x, sine, cosine); }
SIMULATOR_DEVICE double nan(const char*) { return __builtin_nan(""); }
SIMULATOR_DEVICE float nanf(const char*) { return __builtin_nanf(""); }

SIMULATOR_DEVICE int abs(int x) { return x < 0 ? -x : x; }
SIMULATOR_DEVICE long labs(long x) { return x < 0 ? -x : x; }
SIMULATOR_DEVICE long long llabs(long long x) { return x < 0 ? -x : x; }
SIMULATOR_DEVICE long abs(long x) { return labs(x); }
SIMULATOR_DEVICE long long abs(long long x) { return llabs(x); }
namespace std { using ::abs; using ::labs; using ::llabs; using ::frexp; using ::modf; using ::nan; using ::nanf; }

// What the vendors add to C's library, computed in double. The host's are templates, to give way to a libm that has them too.
#define SIMULATOR_EXTRA(NAME, PARAMETERS, ...) \
    SIMULATOR_DEVICE double NAME(PARAMETERS(double)) { return __VA_ARGS__; } \
    SIMULATOR_DEVICE float NAME##f(PARAMETERS(float)) { return (float)(__VA_ARGS__); } \
    template <int = 0> double NAME(PARAMETERS(double)) { return __VA_ARGS__; } \
    template <int = 0> float NAME##f(PARAMETERS(float)) { return (float)(__VA_ARGS__); } \
    SIMULATOR_FLOAT_OVERLOAD F NAME(PARAMETERS(F)) { return (F)(__VA_ARGS__); }

namespace __simulator {
// Reducing x before multiplying by pi keeps the zeros exact.
SIMULATOR_HOST_DEVICE double sin_pi(double x) {
    double turn = remainder(x, 2.0);
    return sin(M_PI * (fabs(turn) > 0.5 ? copysign(1.0, turn) - turn : turn));
}
SIMULATOR_HOST_DEVICE double cos_pi(double x) { return sin_pi(0.5 - fabs(remainder(x, 2.0))); }
}  // namespace __simulator

SIMULATOR_EXTRA(rsqrt, SIMULATOR_X, 1 / __builtin_sqrt(x))
SIMULATOR_EXTRA(rcbrt, SIMULATOR_X, 1 / __builtin_cbrt(x))
SIMULATOR_EXTRA(exp10, SIMULATOR_X, __builtin_pow(10, x))
SIMULATOR_EXTRA(sinpi, SIMULATOR_X, __simulator::sin_pi(x))
SIMULATOR_EXTRA(cospi, SIMULATOR_X, __simulator::cos_pi(x))
SIMULATOR_EXTRA(normcdf, SIMULATOR_X, __builtin_erfc(-x * M_SQRT1_2) / 2)
SIMULATOR_EXTRA(rhypot, SIMULATOR_X_Y, 1 / __builtin_hypot(x, y))
SIMULATOR_EXTRA(norm3d, SIMULATOR_X_Y_Z, __builtin_hypot(__builtin_hypot(x, y), z))
SIMULATOR_EXTRA(rnorm3d, SIMULATOR_X_Y_Z, 1 / __builtin_hypot(__builtin_hypot(x, y), z))
SIMULATOR_HOST_DEVICE void sincospi(double x, double* sine, double* cosine) { *sine = sinpi(x); *cosine = cospi(x); }
SIMULATOR_HOST_DEVICE void sincospif(float x, float* sine, float* cosine) { *sine = sinpif(x); *cosine = cospif(x); }
SIMULATOR_DEVICE float fdividef(float x, float y) { return x / y; }

// A signed and an unsigned argument are compared as unsigned, and a float and a double as double.
#define SIMULATOR_MIN_MAX(R, A, B, MIN, MAX) \
    SIMULATOR_HOST_DEVICE R min(A a, B b) { return MIN((R)a, (R)b); } \
    SIMULATOR_HOST_DEVICE R max(A a, B b) { return MAX((R)a, (R)b); }
#define SIMULATOR_MIXED_MIN_MAX(NARROW, WIDE, MIN, MAX) \
    SIMULATOR_MIN_MAX(NARROW, NARROW, NARROW, MIN, MAX) SIMULATOR_MIN_MAX(WIDE, WIDE, WIDE, MIN, MAX) \
    SIMULATOR_MIN_MAX(WIDE, NARROW, WIDE, MIN, MAX) SIMULATOR_MIN_MAX(WIDE, WIDE, NARROW, MIN, MAX)
SIMULATOR_MIXED_MIN_MAX(int, unsigned int, __builtin_elementwise_min, __builtin_elementwise_max)
SIMULATOR_MIXED_MIN_MAX(long, unsigned long, __builtin_elementwise_min, __builtin_elementwise_max)
SIMULATOR_MIXED_MIN_MAX(long long, unsigned long long, __builtin_elementwise_min, __builtin_elementwise_max)
SIMULATOR_MIXED_MIN_MAX(float, double, fmin, fmax)
SIMULATOR_HOST_DEVICE unsigned int umin(unsigned int a, unsigned int b) { return min(a, b); }
SIMULATOR_HOST_DEVICE unsigned int umax(unsigned int a, unsigned int b) { return max(a, b); }
SIMULATOR_HOST_DEVICE long long llmin(long long a, long long b) { return min(a, b); }
SIMULATOR_HOST_DEVICE long long llmax(long long a, long long b) { return max(a, b); }
SIMULATOR_HOST_DEVICE unsigned long long ullmin(unsigned long long a, unsigned long long b) { return min(a, b); }
SIMULATOR_HOST_DEVICE unsigned long long ullmax(unsigned long long a, unsigned long long b) { return max(a, b); }

#undef SIMULATOR_FLOAT_OVERLOAD
#undef SIMULATOR_LIBM
#undef SIMULATOR_SAME
#undef SIMULATOR_INT
#undef SIMULATOR_LONG
#undef SIMULATOR_LONG_LONG
#undef SIMULATOR_X
#undef SIMULATOR_X_N
#undef SIMULATOR_X_Y
#undef SIMULATOR_X_Y_Z
#undef SIMULATOR_UNARY
#undef SIMULATOR_BINARY
#undef SIMULATOR_PREDICATE
#undef SIMULATOR_EXTRA
#undef SIMULATOR_MIN_MAX
#undef SIMULATOR_MIXED_MIN_MAX
#endif

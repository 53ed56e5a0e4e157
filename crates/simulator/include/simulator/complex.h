// The vendors' complex numbers, which differ only in their prefix. Plain C can include this.
#pragma once
#include <simulator/vector_types.h>

#define SIMULATOR_COMPLEX_FUNCTION static __inline__ __host__ __device__

// `F` is the suffix of the functions: `f` for float, and nothing for double.
#define SIMULATOR_COMPLEX_TYPE(PREFIX, Complex, T, F) \
    typedef T##2 Complex; \
    SIMULATOR_COMPLEX_FUNCTION Complex make_##Complex(T real, T imaginary) { return make_##T##2(real, imaginary); } \
    SIMULATOR_COMPLEX_FUNCTION T PREFIX##Creal##F(Complex z) { return z.x; } \
    SIMULATOR_COMPLEX_FUNCTION T PREFIX##Cimag##F(Complex z) { return z.y; } \
    SIMULATOR_COMPLEX_FUNCTION T PREFIX##Cabs##F(Complex z) { return __builtin_hypot##F(z.x, z.y); } \
    SIMULATOR_COMPLEX_FUNCTION Complex PREFIX##Conj##F(Complex z) { return make_##Complex(z.x, -z.y); } \
    SIMULATOR_COMPLEX_FUNCTION Complex PREFIX##Cadd##F(Complex a, Complex b) { return make_##Complex(a.x + b.x, a.y + b.y); } \
    SIMULATOR_COMPLEX_FUNCTION Complex PREFIX##Csub##F(Complex a, Complex b) { return make_##Complex(a.x - b.x, a.y - b.y); } \
    SIMULATOR_COMPLEX_FUNCTION Complex PREFIX##Cmul##F(Complex a, Complex b) { return make_##Complex(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); } \
    SIMULATOR_COMPLEX_FUNCTION Complex PREFIX##Cfma##F(Complex a, Complex b, Complex c) { return PREFIX##Cadd##F(PREFIX##Cmul##F(a, b), c); } \
    SIMULATOR_COMPLEX_FUNCTION Complex PREFIX##Cdiv##F(Complex a, Complex b) { \
        /* Dividing by the magnitude twice avoids its square, which may overflow. */ \
        T magnitude = PREFIX##Cabs##F(b); \
        Complex turned = PREFIX##Cmul##F(a, make_##Complex(b.x / magnitude, -b.y / magnitude)); \
        return make_##Complex(turned.x / magnitude, turned.y / magnitude); \
    }

#define SIMULATOR_COMPLEX(PREFIX) \
    SIMULATOR_COMPLEX_TYPE(PREFIX, PREFIX##FloatComplex, float, f) \
    SIMULATOR_COMPLEX_TYPE(PREFIX, PREFIX##DoubleComplex, double, ) \
    typedef float2 PREFIX##Complex; \
    SIMULATOR_COMPLEX_FUNCTION float2 make_##PREFIX##Complex(float real, float imaginary) { return make_float2(real, imaginary); } \
    SIMULATOR_COMPLEX_FUNCTION double2 PREFIX##ComplexFloatToDouble(float2 z) { return make_double2(z.x, z.y); } \
    SIMULATOR_COMPLEX_FUNCTION float2 PREFIX##ComplexDoubleToFloat(double2 z) { return make_float2((float)z.x, (float)z.y); }

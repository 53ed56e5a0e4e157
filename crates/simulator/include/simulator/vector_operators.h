// HIP's operators on float4 and its kin. Each works element by element, and a number stands for a vector of that number.
// They are templates, so they cost little until used, and a program's own operator wins over them.
#pragma once
#include <simulator/vector_types.h>

namespace __simulator {

// `Vector<V>::type` exists only for the vector types, which keeps the operators away from all others.
template <class V> struct Vector {};
template <class V, class T> struct VectorOf {
    typedef V type;
    typedef T element;
    typedef bool boolean;
    enum { length = sizeof(V) / sizeof(T) };
};

#define SIMULATOR_VECTOR(V) template <> struct Vector<V> : VectorOf<V, decltype(V::x)> {};
#define SIMULATOR_VECTORS(NAME) SIMULATOR_VECTOR(NAME##1) SIMULATOR_VECTOR(NAME##2) SIMULATOR_VECTOR(NAME##3) SIMULATOR_VECTOR(NAME##4)
SIMULATOR_VECTORS(char) SIMULATOR_VECTORS(uchar) SIMULATOR_VECTORS(short) SIMULATOR_VECTORS(ushort)
SIMULATOR_VECTORS(int) SIMULATOR_VECTORS(uint) SIMULATOR_VECTORS(long) SIMULATOR_VECTORS(ulong)
SIMULATOR_VECTORS(longlong) SIMULATOR_VECTORS(ulonglong) SIMULATOR_VECTORS(float) SIMULATOR_VECTORS(double)
#undef SIMULATOR_VECTOR
#undef SIMULATOR_VECTORS

}  // namespace __simulator

#define SIMULATOR_FUNCTION template <class V> inline __attribute__((always_inline)) __host__ __device__
#define SIMULATOR_RESULT typename __simulator::Vector<V>::type
#define SIMULATOR_ELEMENT typename __simulator::Vector<V>::element
#define SIMULATOR_EACH for (int i = 0; i < __simulator::Vector<V>::length; i++)

#define SIMULATOR_BINARY(OP) \
    SIMULATOR_FUNCTION SIMULATOR_RESULT operator OP(V a, V b) { SIMULATOR_EACH (&a.x)[i] OP##= (&b.x)[i]; return a; } \
    SIMULATOR_FUNCTION V operator OP(V a, SIMULATOR_ELEMENT b) { SIMULATOR_EACH (&a.x)[i] OP##= b; return a; } \
    SIMULATOR_FUNCTION V operator OP(SIMULATOR_ELEMENT a, V b) { SIMULATOR_EACH (&b.x)[i] = a OP (&b.x)[i]; return b; } \
    SIMULATOR_FUNCTION SIMULATOR_RESULT& operator OP##=(V& a, V b) { return a = a OP b; } \
    SIMULATOR_FUNCTION V& operator OP##=(V& a, SIMULATOR_ELEMENT b) { return a = a OP b; }

SIMULATOR_BINARY(+) SIMULATOR_BINARY(-) SIMULATOR_BINARY(*) SIMULATOR_BINARY(/) SIMULATOR_BINARY(%)
SIMULATOR_BINARY(&) SIMULATOR_BINARY(|) SIMULATOR_BINARY(^) SIMULATOR_BINARY(<<) SIMULATOR_BINARY(>>)

SIMULATOR_FUNCTION SIMULATOR_RESULT operator-(V a) { SIMULATOR_EACH (&a.x)[i] = -(&a.x)[i]; return a; }
SIMULATOR_FUNCTION SIMULATOR_RESULT operator~(V a) { SIMULATOR_EACH (&a.x)[i] = ~(&a.x)[i]; return a; }
SIMULATOR_FUNCTION SIMULATOR_RESULT& operator++(V& a) { return a += 1; }
SIMULATOR_FUNCTION SIMULATOR_RESULT& operator--(V& a) { return a -= 1; }
SIMULATOR_FUNCTION SIMULATOR_RESULT operator++(V& a, int) { V old = a; a += 1; return old; }
SIMULATOR_FUNCTION SIMULATOR_RESULT operator--(V& a, int) { V old = a; a -= 1; return old; }

SIMULATOR_FUNCTION typename __simulator::Vector<V>::boolean operator==(V a, V b) {
    SIMULATOR_EACH if ((&a.x)[i] != (&b.x)[i]) return false;
    return true;
}
SIMULATOR_FUNCTION typename __simulator::Vector<V>::boolean operator!=(V a, V b) { return !(a == b); }

#undef SIMULATOR_FUNCTION
#undef SIMULATOR_RESULT
#undef SIMULATOR_ELEMENT
#undef SIMULATOR_EACH
#undef SIMULATOR_BINARY

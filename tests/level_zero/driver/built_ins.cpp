// The functions of OpenCL C that C lacks. C++ mangles their names as OpenCL C does.
#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#pragma GCC visibility push(default)
float mad(float a, float b, float c) { return std::fma(a, b, c); }
double mad(double a, double b, double c) { return std::fma(a, b, c); }
float rsqrt(float x) { return 1 / std::sqrt(x); }
double rsqrt(double x) { return 1 / std::sqrt(x); }
float rough_sqrt(float x) { return std::nextafter(std::sqrt(x), 0.0F); }
float native_divide(float a, float b) { return a * (1 / b); }
float native_sqrt(float x) { return std::sqrt(x); }
float native_rsqrt(float x) { return rsqrt(x); }
float native_recip(float x) { return 1 / x; }
float native_powr(float x, float y) { return std::exp2(y * std::log2(x)); }
float native_exp(float x) { return std::exp(x); }
float native_exp2(float x) { return std::exp2(x); }
float native_exp10(float x) { return exp10f(x); }
float native_log(float x) { return std::log(x); }
float native_log2(float x) { return std::log2(x); }
float native_log10(float x) { return std::log10(x); }
float native_sin(float x) { return std::sin(x); }
float native_cos(float x) { return std::cos(x); }
float native_tan(float x) { return std::tan(x); }

#define KERNPORT_INTEGERS(T, Double)                                         \
  T clz(T x) { return std::countl_zero(static_cast<unsigned T>(x)); }        \
  T popcount(T x) { return std::popcount(static_cast<unsigned T>(x)); }      \
  T mul_hi(T x, T y) { return __extension__(Double) x * y >> 8 * sizeof x; } \
  unsigned T mul_hi(unsigned T x, unsigned T y) {                            \
    return __extension__(unsigned Double) x * y >> 8 * sizeof x;             \
  }
KERNPORT_INTEGERS(int, long)
KERNPORT_INTEGERS(long, __int128)

// One item runs at a time. The names are mangled by hand, since C++ has no address spaces.
#define KERNPORT_ATOMIC_IN(space, length, name, letters, T, result)                      \
  T name##_##space(T* cell, T x, T) asm("_Z" #length #name "PU3AS" #space "V" #letters); \
  T name##_##space(T* cell, T x, [[maybe_unused]] T y) { return std::exchange(*cell, result); }
#define KERNPORT_ATOMIC(...) KERNPORT_ATOMIC_IN(1, __VA_ARGS__) KERNPORT_ATOMIC_IN(3, __VA_ARGS__)

KERNPORT_ATOMIC(10, atomic_add, ii, unsigned, *cell + x)
KERNPORT_ATOMIC(10, atomic_min, ii, int, std::min(*cell, x))
KERNPORT_ATOMIC(10, atomic_min, jj, unsigned, std::min(*cell, x))
KERNPORT_ATOMIC(10, atomic_max, ii, int, std::max(*cell, x))
KERNPORT_ATOMIC(10, atomic_max, jj, unsigned, std::max(*cell, x))
KERNPORT_ATOMIC(14, atomic_cmpxchg, iii, int, *cell == x ? y : *cell)
KERNPORT_ATOMIC(8, atom_add, ll, unsigned long, *cell + x)
KERNPORT_ATOMIC(12, atom_cmpxchg, lll, long, *cell == x ? y : *cell)
#pragma GCC visibility pop

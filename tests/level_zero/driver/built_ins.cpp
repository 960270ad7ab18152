// The functions of OpenCL C that C lacks. C++ mangles their names as OpenCL C does.
#include <algorithm>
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

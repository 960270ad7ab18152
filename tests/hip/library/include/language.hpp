// As much of HIP C++ as the tests use, for g++. The test hiprtc puts it before every source, and
// itself deals with __global__, __launch_bounds__ and __shared__.
#pragma once

// C's header alone, which is far quicker to read.
#define _GLIBCXX_INCLUDE_NEXT_C_HEADERS
#include <math.h>

#include "half_turns.hpp"
#include "machine.hpp"

#define __HIPCC_RTC__ 1
#define __device__
#define __constant__

static kp_machine* kp_here;
#define threadIdx (kp_here->item)
#define blockIdx (kp_here->group)
#define blockDim (kp_here->group_size)
#define gridDim (kp_here->group_count)

inline void __syncthreads() { kp_here->barrier(); }
inline void __builtin_amdgcn_fence(int, const char*) { asm volatile("" ::: "memory"); }
inline void __builtin_amdgcn_wave_barrier() { kp_here->shuffle(0, 0, 1); }
inline void __builtin_amdgcn_s_sleep(int) { kp_here->sleep(); }

template <class T>
T __shfl(T value, int lane, int width) {
  static_assert(sizeof(T) == 4 || sizeof(T) == 8);
  unsigned long long bits = 0;
  __builtin_memcpy(&bits, &value, sizeof value);
  bits = kp_here->shuffle(bits, lane, width);
  __builtin_memcpy(&value, &bits, sizeof value);
  return value;
}

// One item runs at a time.
inline void __threadfence() { asm volatile("" ::: "memory"); }
#define KP_ATOMICS(T)                                                                  \
  inline T atomicExch(T* cell, T value) {                                              \
    const T old = *cell;                                                               \
    *cell = value;                                                                     \
    return old;                                                                        \
  }                                                                                    \
  inline T atomicAdd(T* cell, T x) { return atomicExch(cell, (T)(0ULL + *cell + x)); } \
  inline T atomicMin(T* cell, T x) { return atomicExch(cell, x < *cell ? x : *cell); } \
  inline T atomicMax(T* cell, T x) { return atomicExch(cell, x > *cell ? x : *cell); } \
  inline T atomicCAS(T* cell, T expected, T desired) {                                 \
    T old;                                                                             \
    __builtin_memcpy(&old, cell, sizeof old);                                          \
    if (old == expected) __builtin_memcpy(cell, &desired, sizeof old);                 \
    return old;                                                                        \
  }
KP_ATOMICS(int)
KP_ATOMICS(unsigned)
KP_ATOMICS(unsigned long long)
#define __builtin_nontemporal_store(value, address) (*(address) = (value))

inline unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
inline float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
inline long long __double_as_longlong(double x) { return __builtin_bit_cast(long long, x); }
inline double __longlong_as_double(long long x) { return __builtin_bit_cast(double, x); }
inline float __fdividef(float x, float y) { return x / y; }
inline float rsqrtf(float x) { return 1 / sqrtf(x); }
inline double rsqrt(double x) { return 1 / sqrt(x); }
inline float __builtin_amdgcn_rcpf(float x) { return 1 / x; }
#define __builtin_amdgcn_sqrtf sqrtf
#define __builtin_amdgcn_rsqf rsqrtf
#define __powf powf
#define __expf expf
#define __exp10f exp10f
#define __logf logf
#define __log2f log2f
#define __log10f log10f
#define __sinf sinf
#define __cosf cosf
#define __tanf tanf
#define sinpi(x) (double)kp_sinpi(x)
#define cospi(x) (double)kp_cospi(x)
#define sinpif(x) (float)kp_sinpi(x)
#define cospif(x) (float)kp_cospi(x)

inline int __clz(int x) { return x == 0 ? 32 : __builtin_clz(x); }
inline int __clzll(long long x) { return x == 0 ? 64 : __builtin_clzll(x); }
#define __popc __builtin_popcount
#define __popcll __builtin_popcountll
inline int __mulhi(int x, int y) { return (long long)x * y >> 32; }
inline unsigned __umulhi(unsigned x, unsigned y) { return (unsigned long long)x * y >> 32; }
inline unsigned long long __umul64hi(unsigned long long x, unsigned long long y) {
  return (unsigned __int128)x * y >> 64;
}

// Images

template <class T>
struct alignas(16) kp_four {
  T x, y, z, w;
};
using float4 = kp_four<float>;
using int4 = kp_four<int>;
using uint4 = kp_four<unsigned>;

#ifndef __gfx942__
struct hipTextureObject_t {
  void* handle;
};
struct hipSurfaceObject_t {
  void* handle;
};

template <class Texel>
Texel tex3D(hipTextureObject_t texture, float x, float y, float z) {
  const float place[] = {x, y, z};
  Texel channels[16 / sizeof(Texel)];
  kp_here->sample(texture.handle, place, channels);
  return channels[0];
}
template <class Texel>
Texel tex2D(hipTextureObject_t texture, float x, float y) {
  return tex3D<Texel>(texture, x, y, 0);
}
template <class Texel>
Texel tex1D(hipTextureObject_t texture, float x) {
  return tex3D<Texel>(texture, x, 0, 0);
}

template <class Texel>
void surf3Dwrite(Texel texel, hipSurfaceObject_t surface, unsigned x, unsigned y = 0,
                 unsigned z = 0) {
  kp_here->paint(surface.handle, {x, y, z}, &texel, sizeof texel);
}
#define surf2Dwrite surf3Dwrite
#define surf1Dwrite surf3Dwrite
#endif

// The description of a kernel, from its type.

template <class T>
constexpr bool kp_is_pointer = false;
template <class T>
constexpr bool kp_is_pointer<T*> = true;

// Each parameter lies at the next multiple of its alignment.
template <class T>
constexpr unsigned kp_place(unsigned& end) {
  const unsigned offset = (end + alignof(T) - 1) / alignof(T) * alignof(T);
  end = offset + sizeof(T);
  return offset;
}

template <class T>
T kp_take(const char* arguments, unsigned& end) {
  T value;
  __builtin_memcpy(&value, arguments + kp_place<T>(end), sizeof value);
  return value;
}

template <auto kernel>
struct kp_entry;
template <class... T, void (*kernel)(T...)>
struct kp_entry<kernel> {
  // Braces around these arguments take them from left to right.
  kp_entry(T... arguments) { kernel(arguments...); }

  static void call(kp_machine* machine, const char* arguments) {
    kp_here = machine;
    unsigned end = 0;
    kp_entry{kp_take<T>(arguments, end)...};
  }

  static constexpr kp_kernel describe(unsigned most_items) {
    unsigned end = 0;
    kp_kernel described{
        call, most_items, 0, sizeof...(T), {{kp_place<T>(end), sizeof(T), kp_is_pointer<T>}...}};
    described.argument_bytes = end;
    return described;
  }
};

#include "dialect.hpp"

#include "shared/cuda_family/dialect.hpp"

namespace kernport::cuda {
namespace {

// The instruction flushes subnormals. From 2^-100 up, an addend absorbs any of them, and cannot
// cancel down to one.
constexpr const char* add_f32 = R"(__device__ inline float kp_atomic_add(float* cell, float x) {
  if (fabsf(x) >= 0x1p-100f) return atomicAdd(cell, x);
  for (unsigned old = *(volatile unsigned*)cell;;) {
    const unsigned sum = __float_as_uint(__uint_as_float(old) + x);
    const unsigned found = sum == old ? old : atomicCAS((unsigned*)cell, old, sum);
    if (found == old) return __uint_as_float(old);
    old = found;
  }
})";

constexpr const char* add_f64 = R"(__device__ inline double kp_atomic_add(double* cell, double x) {
#if __CUDA_ARCH__ >= 600
  return atomicAdd(cell, x);
#else
  for (unsigned long long old = 0;;) {
    const unsigned long long sum = __double_as_longlong(__longlong_as_double(old) + x);
    const unsigned long long found = atomicCAS((unsigned long long*)cell, old, sum);
    if (found == old) return __longlong_as_double(old);
    old = found;
  }
#endif
})";

constexpr const char* fast_sqrt = R"(__device__ inline float kp_fast_sqrt(float x) {
  asm("sqrt.approx.f32 %0, %0;" : "+f"(x));
  return x;
})";

}  // namespace

sdk::Dialect make_dialect() {
  sdk::Dialect dialect = cuda_family::make_dialect(helpers);
  dialect.set({
      {"language", "cuda"},
      {"kernel",
       "extern \"C\" __global__ void __launch_bounds__($items, $resident) $name($parameters) {"},
      {"parameter.texture", "cudaTextureObject_t $name"},
      {"shared.carve", cuda_family::carve_shared_memory},
      {"subgroup.size", "32"},
      {"subgroup.shuffle", "__shfl_sync(0xffffffff, $0, $1)"},
      {"subgroup.barrier", "__syncwarp();"},
      {"fast_sqrt.f32", "kp_fast_sqrt($0)"},
      {"helper.fast_sqrt", fast_sqrt},
      {"atomic.add.float", "kp_atomic_add(&$buffer[$index], $0)"},
      {"helper.atomic.add.f32", add_f32},
      {"helper.atomic.add.f64", add_f64},
      {"atomic.min.i64", "atomicMin(&$buffer[$index], $0)"},
      {"atomic.max.i64", "atomicMax(&$buffer[$index], $0)"},
  });
  return dialect;
}

}  // namespace kernport::cuda

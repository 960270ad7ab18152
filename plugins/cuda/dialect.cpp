#include "dialect.hpp"

#include <kernport/sdk/c_family.hpp>

namespace kernport::cuda {
namespace {

constexpr const char* prelude = R"(template <class T, int N>
struct alignas(sizeof(T) * N < 16 ? sizeof(T) * N : 16) kp_vector { T lane[N]; };

template <class Vector>
__device__ inline void kp_stream(void* to, Vector vector) { __stcs((float4*)to, *(float4*)&vector); }

__device__ inline float kp_from_half(unsigned short half) {
  float single;
  asm("cvt.f32.f16 %0, %1;" : "=f"(single) : "h"(half));
  return single;
}

__device__ inline unsigned short kp_to_half(float single) {
  unsigned short half;
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(half) : "f"(single));
  return half;
}

)";

}  // namespace

sdk::Dialect make_dialect() {
  sdk::Dialect dialect = sdk::c_family();
  dialect.set({
      {"language", "cuda"},
      {"model", "groups"},
      {"prelude", prelude},
      {"kernel",
       "extern \"C\" __global__ void __launch_bounds__($items, $resident) $name($parameters) {"},
      {"parameter.scalar", "const $type $name"},
      {"parameter.input", "const $type* __restrict__ $name"},
      {"parameter.output", "$type* __restrict__ $name"},
      {"parameter.aliased", "$type* $name"},
      {"group_id", "blockIdx.$xyz"},
      {"item_id", "threadIdx.$xyz"},
      {"shared.declare", "__shared__ $type $name[$size];"},
      {"barrier", "__syncthreads();"},
      {"subgroup.size", "32"},
      {"subgroup.shuffle", "__shfl_sync(0xffffffff, $0, $1)"},

      {"bitcast.f32", "__float_as_uint($0)"},
      {"bitcast.u32", "__uint_as_float($0)"},
      {"bitcast.f64", "($type)__double_as_longlong($0)"},
      {"bitcast.u64", "__longlong_as_double($0)"},
      {"from_half", "kp_from_half($0)"},
      {"to_half", "kp_to_half($0)"},
      {"call.f32", "${name}f($all)"},
      {"call.f64", "$name($all)"},
      {"fast_div.f32", "__fdividef($0, $1)"},
      {"fast_rsqrt.f32", "rsqrtf($0)"},

      // Vectors only move data: arithmetic is done lane by lane.
      {"vector.bytes", "16"},
      {"vector.type", "${tag}x$lanes"},
      {"vector.declare", "using $type = kp_vector<$scalar, $lanes>;"},
      {"vector.load", "*(const $type*)&$buffer[$index]"},
      {"vector.store", "*($type*)&$buffer[$index] = $0;"},
      {"vector.stream.f32x4", "kp_stream(&$buffer[$index], $0);"},
      {"vector.stream.f64x2", "kp_stream(&$buffer[$index], $0);"},
      {"vector.pack", "$type{{$all}}"},
      {"vector.lane", "$0.lane[$lane]"},
  });
  return dialect;
}

}  // namespace kernport::cuda

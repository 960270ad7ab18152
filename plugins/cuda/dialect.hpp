// How generated kernels are spelt in CUDA C++.
#pragma once

#include <kernport/sdk/dialect.hpp>

namespace kernport::cuda {

// What the generated source begins with: see shared/cuda_family/dialect.hpp.
inline constexpr const char* helpers = R"(template <class Vector>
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

sdk::Dialect make_dialect();

}  // namespace kernport::cuda

#include "headers.hpp"

#include <kernport/sdk/files.hpp>

namespace kernport::cuda_family {
namespace {

// For NVRTC, the 64-bit types are those of the host and of its own size_t. Before ROCm 7, hiprtc
// defines them itself, as long long.
constexpr const char* stdint = R"(#pragma once
#if defined(__LP64__) && !defined(__HIPCC_RTC__)
#define KERNPORT_INT64 long
#define INT64_C(value) value##L
#define UINT64_C(value) value##UL
#else
#define KERNPORT_INT64 long long
#define INT64_C(value) value##LL
#define UINT64_C(value) value##ULL
#endif
typedef signed char int8_t, int_least8_t, int_fast8_t;
typedef short int16_t, int_least16_t;
typedef int int32_t, int_least32_t;
typedef KERNPORT_INT64 int64_t, int_least64_t, int_fast16_t, int_fast32_t, int_fast64_t;
typedef unsigned char uint8_t, uint_least8_t, uint_fast8_t;
typedef unsigned short uint16_t, uint_least16_t;
typedef unsigned int uint32_t, uint_least32_t;
typedef unsigned KERNPORT_INT64 uint64_t, uint_least64_t, uint_fast16_t, uint_fast32_t, uint_fast64_t;
typedef int64_t intptr_t, intmax_t;
typedef uint64_t uintptr_t, uintmax_t;
#undef KERNPORT_INT64

#define INT8_C(value) value
#define INT16_C(value) value
#define INT32_C(value) value
#define INTMAX_C(value) INT64_C(value)
#define UINT8_C(value) value
#define UINT16_C(value) value
#define UINT32_C(value) value##U
#define UINTMAX_C(value) UINT64_C(value)

#define INT8_MAX 127
#define INT16_MAX 32767
#define INT32_MAX 2147483647
#define INT64_MAX INT64_C(9223372036854775807)
#define INT8_MIN (-INT8_MAX - 1)
#define INT16_MIN (-INT16_MAX - 1)
#define INT32_MIN (-INT32_MAX - 1)
#define INT64_MIN (-INT64_MAX - 1)
#define UINT8_MAX 255
#define UINT16_MAX 65535
#define UINT32_MAX 4294967295U
#define UINT64_MAX UINT64_C(18446744073709551615)
#define INTPTR_MIN INT64_MIN
#define INTPTR_MAX INT64_MAX
#define INTMAX_MIN INT64_MIN
#define INTMAX_MAX INT64_MAX
#define PTRDIFF_MIN INT64_MIN
#define PTRDIFF_MAX INT64_MAX
#define UINTPTR_MAX UINT64_MAX
#define UINTMAX_MAX UINT64_MAX
#define SIZE_MAX UINT64_MAX
)";

// One item of each group arrives for it. The last to arrive clears the count and starts the next
// round, which the others wait for. The round cannot end before an item has both read it and
// arrived.
constexpr const char* grid_barrier = R"(#pragma once
__device__ inline void kernport_grid_barrier(unsigned int* state) {
  unsigned int* const arrived = state;
  volatile unsigned int* const round = state + 1;
  __syncthreads();
  if (threadIdx.x == 0 && threadIdx.y == 0 && threadIdx.z == 0) {
    const unsigned int current = *round;
    __threadfence();
    if (atomicAdd(arrived, 1u) == gridDim.x * gridDim.y * gridDim.z - 1) {
      atomicExch(arrived, 0u);
      __threadfence();
      *round = current + 1;
    }
    while (*round == current) {
#ifdef __HIPCC_RTC__
      __builtin_amdgcn_s_sleep(1);
#endif
    }
    __threadfence();
  }
  __syncthreads();
}
)";

}  // namespace

Result<> add_built_in_headers(sdk::Source& source) {
  for (const sdk::Header& header : source.headers)
    KERNPORT_TRY(sdk::check_header_name(header.name));
  source.headers.insert(source.headers.begin(),
                        {{"stdint.h", stdint}, {"kernport/grid_barrier.h", grid_barrier}});
  return {};
}

std::string text_of_built_in_headers() { return std::string(stdint) + grid_barrier; }

}  // namespace kernport::cuda_family

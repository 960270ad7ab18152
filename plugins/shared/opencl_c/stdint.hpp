// The text of <stdint.h>, which OpenCL C lacks. It has intptr_t and uintptr_t already.
#pragma once

namespace kernport::opencl_c {

inline constexpr const char* stdint_header = R"(#pragma once
#define KERNPORT_INTEGERS(bits, type) \
  typedef type int##bits##_t, int_least##bits##_t, int_fast##bits##_t; \
  typedef unsigned type uint##bits##_t, uint_least##bits##_t, uint_fast##bits##_t;
KERNPORT_INTEGERS(8, char)
KERNPORT_INTEGERS(16, short)
KERNPORT_INTEGERS(32, int)
KERNPORT_INTEGERS(64, long)
#undef KERNPORT_INTEGERS
typedef long intmax_t;
typedef unsigned long uintmax_t;

#define INT8_MIN (-128)
#define INT8_MAX 127
#define UINT8_MAX 255
#define INT16_MIN (-32768)
#define INT16_MAX 32767
#define UINT16_MAX 65535
#define INT32_MIN (-INT32_MAX - 1)
#define INT32_MAX 2147483647
#define UINT32_MAX 4294967295U
#define INT64_MIN (-INT64_MAX - 1)
#define INT64_MAX 9223372036854775807L
#define UINT64_MAX 18446744073709551615UL
#define INTMAX_MIN INT64_MIN
#define INTMAX_MAX INT64_MAX
#define UINTMAX_MAX UINT64_MAX
#define SIZE_MAX ((size_t)-1)

#define INT8_C(x) x
#define UINT8_C(x) x
#define INT16_C(x) x
#define UINT16_C(x) x
#define INT32_C(x) x
#define UINT32_C(x) x##U
#define INT64_C(x) x##L
#define UINT64_C(x) x##UL
#define INTMAX_C(x) x##L
#define UINTMAX_C(x) x##UL
)";

}  // namespace kernport::opencl_c

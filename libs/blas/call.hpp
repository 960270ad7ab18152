// A call of any routine as one value, and the table of routines as data.
#pragma once

#include <kernport/blas.h>

#include <array>
#include <span>
#include <string_view>

namespace kernport::blas {

using Flag = std::uint32_t;

struct Operand {
  kernport_buffer* buffer = nullptr;
  std::int64_t offset = 0;
  std::int64_t step = 1;  // an increment or a leading dimension
  std::int64_t batch_stride = 0;
};

// What the routine does not take stays as it is here.
struct Call {
  kernport_blas_routine routine;
  kernport_blas_type type;
  Flag layout = KERNPORT_BLAS_COLUMN_MAJOR;
  Flag trans_a = KERNPORT_BLAS_PLAIN, trans_b = KERNPORT_BLAS_PLAIN;
  Flag triangle = KERNPORT_BLAS_UPPER, diagonal = KERNPORT_BLAS_NON_UNIT, side = KERNPORT_BLAS_LEFT;
  std::int64_t m = 1, n = 1, k = 1, kl = 0, ku = 0, count = 1;
  kernport_blas_number alpha = {1, 0}, beta = {0, 0};
  Operand x = {}, y = {}, a = {}, b = {}, c = {}, result = {};
};

// clang-format off
enum class Family {
  rotations, vectors, reductions,
  general_mv, symmetric_mv, triangular_mv, general_update, symmetric_update,
  general_mm, sided_mm, rank_k
};
enum class Kind {
  layout, transpose, triangle, diagonal, side, size, number, real, vector, matrix, batch, place
};
// clang-format on

// One of its members points to the argument.
struct Parameter {
  constexpr Parameter() = default;
  template <class Member>
  constexpr Parameter(std::string_view its_name, Kind its_kind, Member Call::*member)
      : name(its_name), kind(its_kind) {
    if constexpr (std::is_same_v<Member, Flag>) flag = member;
    if constexpr (std::is_same_v<Member, std::int64_t>) size = member;
    if constexpr (std::is_same_v<Member, kernport_blas_number>) number = member;
    if constexpr (std::is_same_v<Member, Operand>) operand = member;
  }

  std::string_view name;
  Kind kind = {};
  Flag Call::*flag = nullptr;
  std::int64_t Call::*size = nullptr;
  kernport_blas_number Call::*number = nullptr;
  Operand Call::*operand = nullptr;
};

struct Routine {
  // Where the routine takes a symmetric matrix, whether that stands for a Hermitian one.
  [[nodiscard]] bool is_hermitian() const { return types == KERNPORT_BLAS_COMPLEX; }
  [[nodiscard]] bool writes(char operand) const { return written.find(operand) != written.npos; }

  const char* name;
  std::uint32_t types;
  Family family;
  std::string_view written;
  std::span<const Parameter> parameters;
};

// By number.
[[nodiscard]] std::span<const Routine> routines();
[[nodiscard]] inline const Routine& routine_of(const Call& call) {
  return routines()[call.routine];
}

[[nodiscard]] constexpr bool is_among(kernport_blas_type type, std::uint32_t types) {
  return type < 32 && (types >> type & 1) != 0;
}
[[nodiscard]] constexpr bool is_complex(kernport_blas_type type) {
  return is_among(type, KERNPORT_BLAS_COMPLEX);
}
// The type of the real and imaginary parts, which is also a kernport_type.
[[nodiscard]] constexpr kernport_blas_type real_type(kernport_blas_type type) { return type % 16; }
[[nodiscard]] constexpr std::int64_t bytes_of(kernport_blas_type type) {
  if (real_type(type) < KERNPORT_BLAS_F32) return 2;
  return (real_type(type) == KERNPORT_BLAS_F32 ? 4 : 8) * (is_complex(type) ? 2 : 1);
}
// Such as "complex f32".
[[nodiscard]] const char* name_of(kernport_blas_type type);

[[nodiscard]] constexpr bool equals(kernport_blas_number number, double real) {
  return number.real == real && number.imaginary == 0;
}

}  // namespace kernport::blas

#include "row_major.hpp"

#include <utility>

namespace kernport::blas {
namespace {

void toggle(Flag& flag, Flag one, Flag other) { flag = flag == one ? other : one; }

void conjugate(kernport_blas_number& number) { number.imaginary = -number.imaginary; }

// y = α Ā x + β y is the conjugate of ᾱ A x̄ + β̄ ȳ.
ColumnMajor with_conjugate_matrix(Call call) {
  conjugate(call.alpha);
  conjugate(call.beta);
  return {call, true, call.y.buffer != nullptr};
}

}  // namespace

ColumnMajor in_column_major(const Call& given) {
  Call call = given;
  if (call.layout == KERNPORT_BLAS_COLUMN_MAJOR) return {call};
  call.layout = KERNPORT_BLAS_COLUMN_MAJOR;
  toggle(call.triangle, KERNPORT_BLAS_UPPER, KERNPORT_BLAS_LOWER);
  const bool hermitian = routine_of(call).is_hermitian();

  switch (routine_of(call).family) {
    case Family::general_mv:
      std::swap(call.m, call.n);
      std::swap(call.kl, call.ku);
      [[fallthrough]];
    case Family::triangular_mv:
      toggle(call.trans_a, KERNPORT_BLAS_PLAIN, KERNPORT_BLAS_TRANSPOSED);
      if (given.trans_a == KERNPORT_BLAS_ADJOINT) return with_conjugate_matrix(call);
      break;
    case Family::symmetric_mv:
      if (hermitian) return with_conjugate_matrix(call);
      break;
    case Family::general_update:
      std::swap(call.m, call.n);
      std::swap(call.x, call.y);
      if (call.routine != KERNPORT_BLAS_GERC) break;
      call.routine = KERNPORT_BLAS_GERU;
      return {call, true, false};
    case Family::symmetric_update:
      if (!hermitian) break;
      conjugate(call.alpha);
      return {call, true, call.y.buffer != nullptr};
    case Family::general_mm:
      std::swap(call.m, call.n);
      std::swap(call.a, call.b);
      std::swap(call.trans_a, call.trans_b);
      break;
    case Family::sided_mm:
      std::swap(call.m, call.n);
      toggle(call.side, KERNPORT_BLAS_LEFT, KERNPORT_BLAS_RIGHT);
      break;
    case Family::rank_k:
      toggle(call.trans_a, KERNPORT_BLAS_PLAIN,
             hermitian ? KERNPORT_BLAS_ADJOINT : KERNPORT_BLAS_TRANSPOSED);
      if (hermitian) conjugate(call.alpha);
      break;
    default: break;
  }
  return {call};
}

}  // namespace kernport::blas

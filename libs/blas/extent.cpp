#include "extent.hpp"

namespace kernport::blas {
namespace {

std::int64_t vector_length(const Call& call, bool is_x) {
  switch (routine_of(call).family) {
    case Family::general_mv: return is_x == (call.trans_a == KERNPORT_BLAS_PLAIN) ? call.n : call.m;
    case Family::general_update: return is_x ? call.m : call.n;
    default: return call.n;
  }
}

Extent turned_if(bool turned, Extent extent) {
  return turned ? Extent{extent.runs, extent.run} : extent;
}

// Its rows and columns, which is its extent if it is column-major.
Extent matrix_shape(const Call& call, Operand Call::*which) {
  const bool a_is_turned = call.trans_a != KERNPORT_BLAS_PLAIN;
  switch (routine_of(call).family) {
    case Family::general_mv:
    case Family::general_update: return {call.m, call.n};
    case Family::general_mm:
      if (which == &Call::a) return turned_if(a_is_turned, {call.m, call.k});
      if (which == &Call::c) return {call.m, call.n};
      return turned_if(call.trans_b != KERNPORT_BLAS_PLAIN, {call.k, call.n});
    case Family::sided_mm:
      if (which != &Call::a) return {call.m, call.n};
      return call.side == KERNPORT_BLAS_LEFT ? Extent{call.m, call.m} : Extent{call.n, call.n};
    case Family::rank_k:
      if (which != &Call::c) return turned_if(a_is_turned, {call.n, call.k});
      [[fallthrough]];
    default: return {call.n, call.n};
  }
}

}  // namespace

Extent extent_of(const Call& call, const Parameter& operand) {
  if (operand.kind == Kind::vector) return {1, vector_length(call, operand.operand == &Call::x)};
  if (operand.name == "packed") return {call.n * (call.n + 1) / 2, 1};
  if (operand.kind == Kind::place) return {operand.name == "rotation" ? 5 : 1, 1};
  Extent extent =
      turned_if(call.layout == KERNPORT_BLAS_ROW_MAJOR, matrix_shape(call, operand.operand));
  if (operand.name == "band")
    extent.run = 1 + (routine_of(call).family == Family::general_mv ? call.kl + call.ku : call.k);
  return extent;
}

std::int64_t element_bytes(const Call& call, const Parameter& operand) {
  const std::int64_t real_bytes = bytes_of(real_type(call.type));
  if (operand.name == "sc") return real_bytes;
  if (operand.operand != &Call::result) return bytes_of(call.type);
  switch (call.routine) {
    case KERNPORT_BLAS_NRM2:
    case KERNPORT_BLAS_ASUM: return real_bytes;
    case KERNPORT_BLAS_IAMAX: return sizeof(std::int32_t);
    case KERNPORT_BLAS_DSDOT: return sizeof(double);
    default: return bytes_of(call.type);
  }
}

}  // namespace kernport::blas

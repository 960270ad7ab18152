#include "checks.hpp"

#include <kernport/handle.hpp>

#include "extent.hpp"
#include "shared/abi.hpp"

namespace kernport::blas {
namespace {

using libs::refuse;

// Vendors' libraries count in 32 bits.
constexpr std::int64_t largest = INT32_MAX;

Result<> settle_flag(Call& call, const Parameter& parameter) {
  struct Values {
    Flag first, last;
    const char* names;
  };
  // In the order of Kind.
  static constexpr Values allowed[] = {
      {KERNPORT_BLAS_ROW_MAJOR, KERNPORT_BLAS_COLUMN_MAJOR, "ROW_MAJOR or _COLUMN_MAJOR"},
      {KERNPORT_BLAS_PLAIN, KERNPORT_BLAS_ADJOINT, "PLAIN, _TRANSPOSED or _ADJOINT"},
      {KERNPORT_BLAS_UPPER, KERNPORT_BLAS_LOWER, "UPPER or _LOWER"},
      {KERNPORT_BLAS_NON_UNIT, KERNPORT_BLAS_UNIT, "NON_UNIT or _UNIT"},
      {KERNPORT_BLAS_LEFT, KERNPORT_BLAS_RIGHT, "LEFT or _RIGHT"}};
  const Values& values = allowed[static_cast<int>(parameter.kind)];
  Flag& flag = call.*parameter.flag;
  if (flag < values.first || flag > values.last)
    return refuse("'{}' is {}, but must be KERNPORT_BLAS_{}", parameter.name, flag, values.names);
  if (flag == KERNPORT_BLAS_ADJOINT && !is_complex(call.type)) flag = KERNPORT_BLAS_TRANSPOSED;

  const bool hermitian = routine_of(call).is_hermitian();
  if (routine_of(call).family == Family::rank_k &&
      flag == (hermitian ? KERNPORT_BLAS_TRANSPOSED : KERNPORT_BLAS_ADJOINT))
    return refuse("'trans' must be KERNPORT_BLAS_PLAIN or _{}",
                  hermitian ? "ADJOINT" : "TRANSPOSED");
  return {};
}

Result<> settle_increment(const Call& call, std::string_view name, Extent extent,
                          std::int64_t& increment) {
  // Twice as much steps over the imaginary parts.
  constexpr std::int64_t widest = largest / 2;
  if (increment == 0 || increment < -widest || increment > widest)
    return refuse("the increment of '{}' is {}, but its size must be from 1 to {}", name, increment,
                  widest);
  if (extent.runs <= 1) increment = 1;
  if (increment < 0 && call.routine == KERNPORT_BLAS_IAMAX)
    return refuse("the increment of '{}' is {}, but must be positive", name, increment);
  // For these the order makes no difference, but libraries would do nothing.
  for (const kernport_blas_routine unordered :
       {KERNPORT_BLAS_SCAL, KERNPORT_BLAS_RSCAL, KERNPORT_BLAS_NRM2, KERNPORT_BLAS_ASUM})
    if (call.routine == unordered && increment < 0) increment = -increment;
  return {};
}

Result<> settle_leading(std::string_view name, Extent extent, std::int64_t& leading) {
  const std::int64_t least = std::max<std::int64_t>(extent.run, 1);
  if (leading == 0) leading = least;
  if (leading >= least && leading <= largest) return {};
  return refuse("the leading dimension of '{}' is {}, but must be from {} to {}", name, leading,
                least, largest);
}

// The matrices may follow each other, or take turns run by run.
bool keeps_matrices_apart(const Operand& batch, Extent extent, std::int64_t count) {
  return batch.batch_stride >= extent.span(batch.step) ||
         (batch.batch_stride >= extent.run &&
          (batch.step - extent.run) / batch.batch_stride >= count - 1);
}

Result<> check_room(const Call& call, const Parameter& parameter, std::int64_t span,
                    const kernport_device* device) {
  const Operand& operand = call.*parameter.operand;
  if (operand.buffer == nullptr) return refuse("the buffer of '{}' is NULL", parameter.name);
  KERNPORT_LET(buffer,
               detail::describe<kernport_buffer_info>(kernport_buffer_describe, operand.buffer));
  if (buffer.device != device)
    return refuse("the buffer of '{}' is on another device", parameter.name);
  const auto held = static_cast<std::int64_t>(buffer.size / element_bytes(call, parameter));
  if (operand.offset > held || span > held - operand.offset)
    return refuse("'{}' spans {} elements from the offset {}, but its buffer holds {}",
                  parameter.name, span, operand.offset, held);
  if (call.count > 1 && operand.batch_stride > (held - operand.offset - span) / (call.count - 1))
    return refuse("'{}' has {} matrices at a stride of {}, but its buffer holds {} elements",
                  parameter.name, call.count, operand.batch_stride, held);
  return {};
}

Result<> settle_operand(Call& call, const Parameter& parameter, const kernport_device* device) {
  Operand& operand = call.*parameter.operand;
  const std::string_view name = parameter.name;
  const Extent extent = extent_of(call, parameter);
  const bool is_matrix = parameter.kind == Kind::matrix || parameter.kind == Kind::batch;
  if (is_matrix) KERNPORT_TRY(settle_leading(name, extent, operand.step));
  if (parameter.kind == Kind::vector)
    KERNPORT_TRY(settle_increment(call, name, extent, operand.step));
  if (operand.offset < 0) return refuse("the offset of '{}' is negative", name);
  if (operand.batch_stride < 0) return refuse("the stride of '{}' is negative", name);
  if (call.count <= 1) operand.batch_stride = 0;

  const std::int64_t span = extent.span(operand.step);
  if (span == 0 || call.count == 0) return {};
  // To find where a backward vector starts, libraries count real and imaginary parts apart.
  const std::int64_t most = operand.step < 0 && is_complex(call.type) ? largest / 2 : largest;
  if (!is_matrix && span > most)
    return refuse("'{}' spans {} elements, but the most is {}", name, span, most);
  if (call.count > 1 && parameter.operand == &Call::c &&
      !keeps_matrices_apart(operand, extent, call.count))
    return refuse("the matrices of '{}' overlap at a stride of {}", name, operand.batch_stride);
  return check_room(call, parameter, span, device);
}

}  // namespace

Result<> check_and_settle(Call& call, const kernport_device* device) {
  const Routine& routine = routine_of(call);
  if (!is_among(call.type, routine.types))
    return refuse("'type' is {} ({}), for which it is not defined", call.type, name_of(call.type));
  for (const Parameter& parameter : routine.parameters) {
    if (parameter.flag) KERNPORT_TRY(settle_flag(call, parameter));
    if (parameter.size && (call.*parameter.size < 0 || call.*parameter.size > largest))
      return refuse("'{}' is {}, but must be from 0 to {}", parameter.name, call.*parameter.size,
                    largest);
    if (parameter.number && (call.*parameter.number).imaginary != 0 && !is_complex(call.type))
      return refuse("'{}' has an imaginary part, but the type is real", parameter.name);
  }
  for (const Parameter& parameter : routine.parameters)
    if (parameter.operand) KERNPORT_TRY(settle_operand(call, parameter, device));
  return {};
}

}  // namespace kernport::blas

#include "dispatcher.hpp"

#include "checks.hpp"
#include "extent.hpp"
#include "row_major.hpp"
#include "shared/abi.hpp"

namespace kernport::blas {
namespace {

// Elsewhere k counts diagonals.
bool sums_nothing(const Call& call) {
  const Family family = routine_of(call).family;
  return call.k == 0 && (family == Family::general_mm || family == Family::rank_k);
}

bool changes_nothing(const Call& call) {
  if (call.m == 0 || call.n == 0 || call.count == 0) return true;
  if (!equals(call.alpha, 0) && !sums_nothing(call)) return false;
  const Routine& routine = routine_of(call);
  if (routine.family == Family::vectors) return call.routine == KERNPORT_BLAS_AXPY;
  return routine.writes('a') || equals(call.beta, 1);
}

Call copying(kernport_blas_type type, std::int64_t length, const Operand& from, const Operand& to) {
  return {.routine = KERNPORT_BLAS_COPY, .type = type, .n = length, .x = from, .y = to};
}

}  // namespace

Dispatcher::Dispatcher(Device device, Queue queue, Result<Vendor> vendor)
    : device_(std::move(device)),
      queue_(std::move(queue)),
      vendor_(vendor ? *vendor : Vendor()),
      problem_(vendor ? "" : vendor.error().message),
      generated_(device_, queue_) {}

kernport_blas_info Dispatcher::info() {
  const std::lock_guard lock(mutex_);
  return {.queue = queue_.get(),
          .library = vendor_.library.name,
          .file = vendor_.library.file,
          .problem = detail::null_if_empty(problem_),
          .library_calls = library_calls_,
          .generated_calls = generated_calls_};
}

kernport_support Dispatcher::supports(kernport_blas_routine routine,
                                      kernport_blas_type type) const {
  if (routine >= routines().size()) return KERNPORT_ABSENT;
  if (is_among(type, vendor_.library.types[routine])) return KERNPORT_NATIVE;
  return is_among(type, generated_.types(routine)) ? KERNPORT_EMULATED : KERNPORT_ABSENT;
}

Result<> Dispatcher::run(Call call) {
  KERNPORT_TRY(check_and_settle(call, device_.get()));
  if (supports(call.routine, call.type) == KERNPORT_ABSENT) return absence(call);
  const std::lock_guard lock(mutex_);
  if (call.n == 0 && routine_of(call).family == Family::reductions) return store_empty_result(call);
  if (changes_nothing(call)) return {};
  const ColumnMajor turned = in_column_major(call);
  if (sums_nothing(call)) return only_scale(turned.call);
  return run_column_major(turned.call, turned.conjugate_x, turned.conjugate_y);
}

Failure Dispatcher::absence(const Call& call) const {
  const std::string why =
      problem_.empty() ? fmt::format("{} lacks it on this device", vendor_.library.name) : problem_;
  return Failure(
      Error{Status::unsupported,
            fmt::format("there is no generated kernel for {}, and {}", name_of(call.type), why)});
}

Result<> Dispatcher::store_empty_result(const Call& call) const {
  const std::int64_t bytes = element_bytes(call, routine_of(call).parameters.back());
  const float word = call.routine == KERNPORT_BLAS_SDSDOT ? static_cast<float>(call.alpha.real) : 0;
  return queue_.fill(Buffer::share(call.result.buffer), call.result.offset * bytes, bytes, word);
}

// Not every library takes k = 0, but each can add one product of zeros.
Result<> Dispatcher::only_scale(Call call) {
  KERNPORT_LET(zeros, device_.allocate(std::max(call.m, call.n) * bytes_of(call.type)));
  KERNPORT_TRY(queue_.fill(zeros, std::uint8_t{0}));
  const bool is_general = routine_of(call).family == Family::general_mm;
  call.k = 1;
  call.alpha = {1, 0};
  call.trans_a = call.trans_b = KERNPORT_BLAS_PLAIN;
  call.a = {zeros.get(), 0, is_general ? call.m : call.n};
  call.b = {zeros.get(), 0, is_general ? 1 : call.n};
  return compute(call);
}

Result<> Dispatcher::run_column_major(Call call, bool conjugate_x, bool conjugate_y) {
  if (!conjugate_x && !conjugate_y) return compute(call);
  // Copies, so that the caller's vectors are as they were if the routine fails.
  const Call given = call;
  std::vector<Buffer> copies;
  const auto is_conjugated = [&](const Parameter& parameter) {
    return parameter.kind == Kind::vector && (parameter.name == "x" ? conjugate_x : conjugate_y);
  };
  for (const Parameter& vector : routine_of(call).parameters) {
    if (!is_conjugated(vector)) continue;
    const std::int64_t length = extent_of(call, vector).runs;
    KERNPORT_LET(copy, device_.allocate(length * bytes_of(call.type)));
    call.*vector.operand = {copies.emplace_back(copy).get()};
    KERNPORT_TRY(compute(copying(call.type, length, given.*vector.operand, call.*vector.operand)));
    KERNPORT_TRY(conjugate(call.type, length, call.*vector.operand));
  }
  KERNPORT_TRY(compute(call));
  for (const Parameter& vector : routine_of(call).parameters) {
    if (!is_conjugated(vector) || !routine_of(call).writes(vector.name[0])) continue;
    const std::int64_t length = extent_of(call, vector).runs;
    KERNPORT_TRY(conjugate(call.type, length, call.*vector.operand));
    KERNPORT_TRY(compute(copying(call.type, length, call.*vector.operand, given.*vector.operand)));
  }
  return {};
}

Result<> Dispatcher::conjugate(kernport_blas_type type, std::int64_t length,
                               const Operand& vector) {
  return compute({.routine = KERNPORT_BLAS_SCAL,
                  .type = real_type(type),
                  .n = length,
                  .alpha = {-1, 0},
                  .x = {vector.buffer, 1, 2}});
}

Result<> Dispatcher::compute(const Call& call) {
  const bool is_native = supports(call.routine, call.type) == KERNPORT_NATIVE;
  KERNPORT_TRY(is_native ? compute_in_library(call) : generated_.enqueue(call));
  ++(is_native ? library_calls_ : generated_calls_);
  return {};
}

// Makes the call use a copy of its band that has a second diagonal, of zeros.
Result<Buffer> Dispatcher::widen_band(Call& call) {
  const bool is_general = routine_of(call).family == Family::general_mv;
  const bool adds_above = !is_general && call.triangle == KERNPORT_BLAS_UPPER;
  KERNPORT_LET(band, device_.allocate(2 * call.n * bytes_of(call.type)));
  KERNPORT_TRY(queue_.fill(band, std::uint8_t{0}));
  KERNPORT_TRY(generated_.enqueue(copying(call.type, call.n, call.a, {band.get(), adds_above, 2})));
  call.a = {band.get(), 0, 2};
  (is_general ? call.kl : call.k) = 1;
  return band;
}

Result<> Dispatcher::compute_in_library(Call call) {
  const auto has = [&](std::uint32_t shortcoming) {
    return (vendor_.library.shortcomings & shortcoming) != 0;
  };
  if (vendor_.library.shortcomings == 0) return vendor_.enqueue(queue_, call);
  const Routine& routine = routine_of(call);
  const bool overwrites_y =
      routine.family > Family::reductions && routine.writes('y') && equals(call.beta, 0);
  std::vector<Buffer> copies;
  std::vector<Call> returns;
  for (const Parameter& parameter : routine.parameters) {
    if (parameter.name == "band" && extent_of(call, parameter).run == 1 &&
        has(KERNPORT_BLAS_NO_BANDS_OF_ONE_DIAGONAL)) {
      KERNPORT_LET(wider, widen_band(call));
      copies.push_back(wider);
    }
    if (parameter.kind != Kind::vector) continue;
    const std::int64_t length = extent_of(call, parameter).runs;
    Operand& vector = call.*parameter.operand;
    const bool is_among_others = vector.offset != 0 || vector.step != 1;
    if ((vector.step < 0 && has(KERNPORT_BLAS_NO_NEGATIVE_INCREMENTS)) ||
        (routine.family == Family::triangular_mv && is_among_others &&
         has(KERNPORT_BLAS_REACHES_BEYOND_X))) {
      KERNPORT_LET(copy, device_.allocate(length * bytes_of(call.type)));
      const Operand given = std::exchange(vector, {copies.emplace_back(copy).get()});
      KERNPORT_TRY(generated_.enqueue(copying(call.type, length, given, vector)));
      if (routine.writes(parameter.name[0]))
        returns.push_back(copying(call.type, length, vector, given));
    }
    if (overwrites_y && parameter.name == "y" && has(KERNPORT_BLAS_READS_Y_IF_BETA_IS_ZERO))
      KERNPORT_TRY(generated_.clear(call.type, length, vector));
  }
  KERNPORT_TRY(vendor_.enqueue(queue_, call));
  for (const Call& back : returns) KERNPORT_TRY(generated_.enqueue(back));
  return {};
}

}  // namespace kernport::blas

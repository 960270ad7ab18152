// kernport/blas.h
#include <atomic>

#include "dispatcher.hpp"
#include "shared/abi.hpp"

using namespace kernport;

struct kernport_blas {
  blas::Dispatcher dispatcher;
  std::atomic<std::size_t> references = 1;
};

namespace {

Result<blas::Vendor> vendor_by(kernport_blas_policy policy, const Device& device) {
  if (policy != KERNPORT_BLAS_NO_LIBRARY) return blas::Vendor::open(device);
  return Failure(Error{Status::not_found, "the policy is KERNPORT_BLAS_NO_LIBRARY"});
}

kernport_status run(kernport_blas* handle, const blas::Call& call) {
  return libs::guard([&]() -> Result<> {
    KERNPORT_TRY(libs::require(handle, "blas"));
    Result<> done = handle->dispatcher.run(call);
    if (!done) done.error().message.insert(0, fmt::format("{}: ", routine_of(call).name));
    return done;
  });
}

template <class T>
T as_member(T value) {
  return value;
}
kernport_blas_number as_member(kernport_blas_real real) { return {real, 0}; }
blas::Operand as_member(kernport_blas_place place) { return {place.buffer, place.offset}; }
blas::Operand as_member(kernport_blas_vector vector) {
  return {vector.buffer, vector.offset, vector.increment};
}
blas::Operand as_member(kernport_blas_matrix matrix) {
  return {matrix.buffer, matrix.offset, matrix.leading};
}
blas::Operand as_member(kernport_blas_batch batch) {
  return {batch.buffer, batch.offset, batch.leading, batch.stride};
}

}  // namespace

kernport_status kernport_blas_create(kernport_queue* queue, const kernport_blas_options* options,
                                     kernport_blas** out_blas) {
  return libs::guard([&]() -> Result<> {
    KERNPORT_TRY(libs::require(out_blas, "out_blas"));
    KERNPORT_TRY(libs::require(queue, "queue"));
    KERNPORT_LET(chosen, options ? libs::read_struct(options) : kernport_blas_options{});
    if (chosen.policy > KERNPORT_BLAS_NO_LIBRARY)
      return libs::refuse("{} is no kernport_blas_policy", chosen.policy);
    const Device device = Device::share(kernport_queue_device(queue));
    Result<blas::Vendor> vendor = vendor_by(chosen.policy, device);
    // A library that is there, but fails, is no reason to be slow in silence.
    if (!vendor && (chosen.policy == KERNPORT_BLAS_REQUIRE_LIBRARY ||
                    (vendor.error().status != Status::not_found &&
                     vendor.error().status != Status::unsupported)))
      return Failure(vendor.error());
    *out_blas = new kernport_blas{{device, Queue::share(queue), std::move(vendor)}};
    return {};
  });
}

void kernport_blas_retain(kernport_blas* blas) {
  if (blas != nullptr) ++blas->references;
}

void kernport_blas_release(kernport_blas* blas) {
  if (blas != nullptr && --blas->references == 0) delete blas;
}

kernport_status kernport_blas_describe(kernport_blas* blas, kernport_blas_info* out_info) {
  return libs::guard([&]() -> Result<> {
    KERNPORT_TRY(libs::require(blas, "blas"));
    KERNPORT_TRY(libs::require(out_info, "out_info"));
    return libs::fill_struct(out_info, blas->dispatcher.info());
  });
}

kernport_support kernport_blas_supports(kernport_blas* blas, kernport_blas_routine routine,
                                        kernport_blas_type type) {
  if (blas == nullptr) return KERNPORT_ABSENT;
  return blas->dispatcher.supports(routine, type);
}

#define KERNPORT_TAKE(name, kind, member) call.member = as_member(name);
#define KERNPORT_ROW(name, NAME, types, family, writes, ...)                              \
  kernport_status kernport_blas_##name(                                                   \
      kernport_blas* blas,                                                                \
      kernport_blas_type type KERNPORT_BLAS_EACH(KERNPORT_BLAS_PARAMETER, __VA_ARGS__)) { \
    blas::Call call = {KERNPORT_BLAS_##NAME, type};                                       \
    KERNPORT_BLAS_EACH(KERNPORT_TAKE, __VA_ARGS__)                                        \
    return run(blas, call);                                                               \
  }
KERNPORT_BLAS_ROUTINES(KERNPORT_ROW)
#undef KERNPORT_ROW
#undef KERNPORT_TAKE

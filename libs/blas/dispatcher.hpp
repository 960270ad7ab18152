// Turns a caller's call into work for the library or for generated kernels, and settles there what
// libraries disagree on or lack: empty operands, row-major order and negative increments.
#pragma once

#include <mutex>

#include "generated.hpp"
#include "vendor.hpp"

namespace kernport::blas {

class Dispatcher {
 public:
  // `vendor` may say why there is none.
  Dispatcher(Device device, Queue queue, Result<Vendor> vendor);

  [[nodiscard]] kernport_blas_info info();
  [[nodiscard]] kernport_support supports(kernport_blas_routine routine,
                                          kernport_blas_type type) const;
  [[nodiscard]] Result<> run(Call call);

 private:
  Failure absence(const Call& call) const;
  Result<> store_empty_result(const Call& call) const;
  Result<> run_column_major(Call call, bool conjugate_x, bool conjugate_y);
  Result<> only_scale(Call call);
  Result<> conjugate(kernport_blas_type type, std::int64_t length, const Operand& vector);
  Result<> compute(const Call& call);
  Result<Buffer> widen_band(Call& call);
  Result<> compute_in_library(Call call);

  Device device_;
  Queue queue_;
  Vendor vendor_;
  std::string problem_;
  std::mutex mutex_;  // keeps the steps of one call together in the queue
  Generated generated_;
  std::uint64_t library_calls_ = 0, generated_calls_ = 0;
};

}  // namespace kernport::blas

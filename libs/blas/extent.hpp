// How much memory each operand of a call covers.
#pragma once

#include "call.hpp"

namespace kernport::blas {

// Runs of elements that lie side by side, a step apart. A vector's runs are single elements.
struct Extent {
  // The elements from the first to the last, with the gaps.
  [[nodiscard]] std::int64_t span(std::int64_t step) const {
    return run == 0 || runs == 0 ? 0 : (runs - 1) * (step < 0 ? -step : step) + run;
  }

  std::int64_t run;
  std::int64_t runs;
};

// Of one matrix, if it is a batch. The call's sizes must fit in 32 bits.
[[nodiscard]] Extent extent_of(const Call& call, const Parameter& operand);
[[nodiscard]] std::int64_t element_bytes(const Call& call, const Parameter& operand);

}  // namespace kernport::blas

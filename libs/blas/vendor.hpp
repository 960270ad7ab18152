// The device's own library, through the extension "blas/1".
#pragma once

#include <kernport/extensions/blas.h>

#include <kernport/runtime.hpp>

#include "call.hpp"

namespace kernport::blas {

struct Vendor {
  [[nodiscard]] static Result<Vendor> open(const Device& device);

  // The call must be as extensions/blas.h says.
  [[nodiscard]] Result<> enqueue(const Queue& queue, const Call& call) const;

  // All zero if there is none.
  kernport_blas_library library = {};
  Buffer workspace = {};
};

}  // namespace kernport::blas

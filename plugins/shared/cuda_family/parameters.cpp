#include "parameters.hpp"

#include <fmt/core.h>

namespace kernport::cuda_family {

Failure Signature::wrong_count(std::size_t given) const {
  return sdk::fail(Status::bad_input,
                   fmt::format("the kernel '{}' takes {} arguments, and was given {}", name,
                               sizes->size(), given));
}

Failure Signature::wrong_size(std::size_t at, std::size_t given) const {
  return sdk::fail(Status::bad_input,
                   fmt::format("argument {} of the kernel '{}' has {} bytes, and was given {}", at,
                               name, (*sizes)[at], given));
}

}  // namespace kernport::cuda_family

// DLPack's tensors. nanobind declares the plain one, but its own arrays know nothing of streams.
#pragma once

#include <nanobind/ndarray.h>

#include "views.hpp"

namespace kernport::python {

using Tensor = nb::dlpack::dltensor;

Described describe(const Tensor& tensor);

}  // namespace kernport::python

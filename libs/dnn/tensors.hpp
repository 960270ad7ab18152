// Reductions, which a convolution's bias needs too.
#pragma once

#include "context.hpp"

namespace kernport::dnn {

// y has x's rank.
[[nodiscard]] Result<> reduce(kernport_dnn& context, kernport_dnn_reduction reduction,
                              const kernport_array* x, const kernport_array* y);

}  // namespace kernport::dnn

// A row-major matrix is its own transpose in column-major order, so plugins need only the latter.
#pragma once

#include "call.hpp"

namespace kernport::blas {

struct ColumnMajor {
  Call call;
  // BLAS cannot conjugate a matrix without transposing it, so these vectors are conjugated instead:
  // before the call, and again after it if they are written.
  bool conjugate_x = false;
  bool conjugate_y = false;
};

[[nodiscard]] ColumnMajor in_column_major(const Call& call);

}  // namespace kernport::blas

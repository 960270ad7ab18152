#include "dialect.hpp"

#include "shared/cuda_family/dialect.hpp"

namespace kernport::cuda {

sdk::Dialect make_dialect() {
  sdk::Dialect dialect = cuda_family::make_dialect(helpers);
  dialect.set({
      {"language", "cuda"},
      {"kernel",
       "extern \"C\" __global__ void __launch_bounds__($items, $resident) $name($parameters) {"},
      {"shared.carve", cuda_family::carve_shared_memory},
      {"subgroup.size", "32"},
      {"subgroup.shuffle", "__shfl_sync(0xffffffff, $0, $1)"},
  });
  return dialect;
}

}  // namespace kernport::cuda

// How generated kernels are spelt in OpenCL C 1.2.
#pragma once

#include <kernport/sdk/dialect.hpp>

namespace kernport::opencl_c {

// The language has no subgroups, so each vendor has its own way to shuffle.
enum class Shuffles { none, intel, nvidia };

// Generated kernels require it. It is the one size that every Intel GPU has.
inline constexpr unsigned intel_subgroup_size = 16;

sdk::Dialect make_dialect(Shuffles shuffles);

}  // namespace kernport::opencl_c

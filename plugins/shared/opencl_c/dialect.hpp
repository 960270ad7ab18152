// How generated kernels are spelt in OpenCL C 1.2.
#pragma once

#include <kernport/sdk/dialect.hpp>

namespace kernport::opencl_c {

// The language has no subgroups, so each vendor has its own way to shuffle.
enum class Shuffles { none, intel, nvidia };

// Generated kernels require it. It is the one size that every Intel GPU has.
inline constexpr unsigned intel_subgroup_size = 16;

// What a device has beyond the language's core.
struct Abilities {
  Shuffles shuffles = Shuffles::none;
  bool has_64_bit_atomics = true;
  bool has_images = true;
};

sdk::Dialect make_dialect(const Abilities& abilities);

}  // namespace kernport::opencl_c

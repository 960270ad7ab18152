// Runs one program on a device and in the reference interpreter, from the same random data.
#pragma once

#include "kernels/harness.hpp"

namespace kernport::test {

// Whose the fields' memory is. Bound arrays lie among guard cells, which must stay as they are.
enum class Storage {
  owned,
  dense,   // the caller's memory, or a plain view of a buffer if the device cannot reach that
  strided  // views of buffers, and now and then an owned field
};

struct Trial {
  std::string text;
  Shape shape;
  std::string schedule = {};
  Storage storage = Storage::owned;
  std::uint64_t steps = 1;
  std::uint64_t data_seed = 0;
  // At least so many must run in sweeps that have work to do. The data then has no NaN or infinity,
  // which would spread until nothing is left to compare.
  std::uint64_t fused_steps = 0;
};

// Whether every field and reduction has the same bits, or both refuse to run.
testing::AssertionResult agrees_with_reference(const Device& device, const Trial& trial);

}  // namespace kernport::test

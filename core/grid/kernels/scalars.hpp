// The numbers that kernels take from the host: parameters and the iteration.
#pragma once

#include <kernport/simulation.h>

#include <kernport/result.hpp>

#include "codegen/ir/program.hpp"

namespace kernport::grid {

class Scalars {
 public:
  explicit Scalars(const codegen::Program& program);

  // Rounds once to a float parameter's type, and refuses what an integer one cannot hold.
  [[nodiscard]] Result<> set(int parameter, const kernport_scalar& value);
  void set_bits(int parameter, std::uint64_t bits) { parameters_[parameter].bits = bits; }
  kernport_scalar get(int parameter) const;
  // The parameter as a kernel takes it.
  std::uint64_t bits(int parameter, codegen::Type type) const;
  // None if only its condition ends it.
  std::optional<std::uint64_t> rounds_of(const codegen::Loop& loop) const;

  std::uint64_t iteration() const { return iteration_; }
  void count_steps(std::uint64_t steps) { iteration_ += steps; }
  void set_iteration(std::uint64_t iteration) { iteration_ = iteration; }
  // What the device's clock will hold when the next launch runs.
  std::uint64_t clock() const { return clock_; }
  void set_clock(std::uint64_t clock) { clock_ = clock; }

 private:
  std::vector<codegen::Parameter> parameters_;
  std::uint64_t iteration_ = 0;
  std::uint64_t clock_ = 0;
};

// As a value of widened(type). The kind and the name of its holder are for a refusal.
[[nodiscard]] Result<std::uint64_t> bits_from_scalar(codegen::Type type,
                                                     const kernport_scalar& value,
                                                     std::string_view kind, std::string_view name);
// The number that these bits of widened(type) stand for.
kernport_scalar scalar_from_bits(codegen::Type type, std::uint64_t bits);

double to_double(const kernport_scalar& scalar);

}  // namespace kernport::grid

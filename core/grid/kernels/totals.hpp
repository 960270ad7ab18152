// The scalars that live on the device: states and reductions. lower/reduction.hpp has the layout.
#pragma once

#include "grid/site/site.hpp"

namespace kernport::grid {

class Totals {
 public:
  Totals(const codegen::Program& program, const Site& site) : program_(program), site_(site) {}

  // Allocates the buffer, with the states' initial values, unless it is there or not needed.
  [[nodiscard]] Result<> provide();
  const Buffer& buffer() const { return buffer_; }

  // Both wait for the queue. The bits are those of the total's type.
  [[nodiscard]] Result<std::uint64_t> read(int total);
  [[nodiscard]] Result<> write(int total, std::uint64_t bits);

 private:
  const codegen::Program& program_;
  const Site& site_;
  Buffer buffer_;
};

}  // namespace kernport::grid

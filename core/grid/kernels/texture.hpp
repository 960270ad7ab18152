// One component of an array, as a kernel samples it through the device's texture units.
#pragma once

#include "codegen/ir/argument.hpp"
#include "grid/site/site.hpp"

namespace kernport::grid {

// An image has memory of its own, so this holds a copy.
class Texture {
 public:
  // For an Argument::texture of the kernel. `arrays` is by field.
  [[nodiscard]] static Result<Texture> create(const codegen::Program& program,
                                              const codegen::Kernel& kernel,
                                              const codegen::Argument& argument, const Site& site,
                                              std::span<const Array* const> arrays);

  const View& view() const { return view_; }
  // Enqueues the copy of what the array holds by then.
  [[nodiscard]] Result<> refresh(const Queue& queue) const;

 private:
  Buffer cells_;
  kernport_pitched place_ = {};
  BoxSize size_;
  Buffer packed_;  // empty if the cells have no gaps, which an image does not take
  Image image_;
  View view_;
};

}  // namespace kernport::grid

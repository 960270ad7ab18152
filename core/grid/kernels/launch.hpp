// One generated function with its arguments worked out, ready to be enqueued again and again.
#pragma once

#include <kernport/runtime.hpp>
#include <map>

#include "codegen/ir/function.hpp"
#include "codegen/schedule/plan.hpp"
#include "grid/kernels/scalars.hpp"
#include "grid/kernels/texture.hpp"

namespace kernport::grid {

// A generated function, without its body.
struct Entry {
  std::vector<codegen::Argument> arguments;
  int group_items = 1;
  int carved_bytes = 0;
  Kernel kernel = {};  // empty until it is compiled
};

Entry entry_of(const codegen::Function& function);

// What the arguments of one run of a kernel are taken from.
struct Setting {
  codegen::Shape shape;
  std::span<const codegen::Box> boxes;
  std::span<const codegen::Layout> layouts;  // by array
  std::span<const Buffer> buffers;
  Buffer totals = {};
  Buffer clock;
  codegen::Shape blocks;
  std::uint32_t groups;  // of the sweep
  std::int64_t march = 1;
  std::map<codegen::Type, Buffer> scratch = {};
  std::map<int, codegen::Shape> lengths = {};  // as in Geometry
  std::map<int, Texture> textures = {};        // by Argument::which
};

// It must not outlive the entry or the buffers.
class Launch {
 public:
  Launch(const Entry& entry, const Setting& setting, std::uint32_t groups);

  bool has_textures() const { return !textures_.empty(); }
  // By field. They must be laid out as those of the setting were.
  void take_buffers(std::span<const kernport_array> views);
  [[nodiscard]] Result<> enqueue(const Queue& queue, const Scalars& scalars);

 private:
  const Entry* entry_;
  LaunchShape shape_;
  std::vector<std::uint64_t> words_;  // each scalar argument, in its first bytes
  std::vector<kernport_argument> arguments_;
  std::vector<Texture> textures_;
};

}  // namespace kernport::grid

#include "grid/kernels/launch.hpp"

#include <bit>
#include <cstring>

namespace kernport::grid {
namespace {

using codegen::Argument;

// For numbers below 2^31, n / d is (n * multiplier) >> shift (Granlund and Montgomery, 1994).
int shift_for(std::int64_t divisor) {
  return 31 + static_cast<int>(std::bit_width(static_cast<std::uint64_t>(divisor - 1)));
}

std::int64_t multiplier_for(std::int64_t divisor) {
  return codegen::divide_up(std::int64_t{1} << shift_for(divisor), divisor);
}

std::int64_t fixed_value(const Argument& argument, const Setting& setting) {
  const codegen::Shape& blocks = setting.blocks;
  const int axis = argument.axis;
  switch (argument.kind) {
    case Argument::offset: return setting.layouts[argument.which].offset;
    case Argument::stride: return setting.layouts[argument.which].strides[axis];
    case Argument::component_stride: return setting.layouts[argument.which].component_stride;
    case Argument::extent: return setting.shape[axis];
    case Argument::length: return setting.lengths.at(argument.which)[axis];
    case Argument::first: return setting.boxes[argument.which][axis].first;
    case Argument::stop: return setting.boxes[argument.which][axis].stop;
    case Argument::march: return setting.march;
    case Argument::block_count: return blocks[axis];
    case Argument::block_multiplier: return multiplier_for(blocks[axis]);
    case Argument::block_shift: return shift_for(blocks[axis]);
    case Argument::block_total: return blocks[0] * blocks[1] * blocks[2] * blocks[3];
    case Argument::group_total: return setting.groups;
    default: return 0;
  }
}

void put(std::uint64_t& word, codegen::Type type, std::uint64_t bits) {
  const auto narrow = static_cast<std::uint32_t>(bits);
  if (size_of(type) == sizeof narrow)
    std::memcpy(&word, &narrow, sizeof narrow);
  else
    word = bits;
}

}  // namespace

Entry entry_of(const codegen::Function& function) {
  Entry entry{.group_items = function.group_items, .carved_bytes = function.carved_bytes};
  for (const auto& [argument, symbol] : function.parameters) entry.arguments.push_back(argument);
  return entry;
}

Launch::Launch(const Entry& entry, const Setting& setting, std::uint32_t groups)
    : entry_(&entry),
      shape_{.group_count = {groups},
             .group_size = {static_cast<std::uint32_t>(entry.group_items)},
             .shared_memory_bytes = static_cast<std::uint32_t>(entry.carved_bytes)},
      words_(entry.arguments.size()) {
  for (std::size_t at = 0; at < words_.size(); ++at) {
    const Argument& argument = entry.arguments[at];
    if (argument.kind == Argument::field) {
      arguments_.push_back(setting.buffers[argument.which].at(0));
    } else if (argument.kind == Argument::totals) {
      arguments_.push_back(setting.totals.at(0));
    } else if (argument.kind == Argument::scratch) {
      arguments_.push_back(setting.scratch.at(argument.type).at(0));
    } else if (argument.kind == Argument::texture) {
      textures_.push_back(setting.textures.at(argument.which));
      arguments_.push_back(kernport::argument(textures_.back().view()));
    } else if (argument.kind == Argument::clock) {
      arguments_.push_back(setting.clock.at(0));
    } else {
      put(words_[at], argument.type, static_cast<std::uint64_t>(fixed_value(argument, setting)));
      arguments_.push_back({.size = static_cast<std::uint64_t>(size_of(argument.type))});
    }
  }
}

void Launch::take_buffers(std::span<const kernport_array> views) {
  for (std::size_t at = 0; at < arguments_.size(); ++at)
    if (const Argument& argument = entry_->arguments[at]; argument.kind == Argument::field)
      arguments_[at].buffer = views[argument.which].buffer;
}

Result<> Launch::enqueue(const Queue& queue, const Scalars& scalars) {
  for (std::size_t at = 0; at < words_.size(); ++at) {
    const Argument& argument = entry_->arguments[at];
    if (argument.kind == Argument::parameter)
      put(words_[at], argument.type, scalars.bits(argument.which, argument.type));
    if (argument.kind == Argument::iteration) words_[at] = scalars.iteration() - scalars.clock();
    if (arguments_[at].buffer == nullptr && arguments_[at].view == nullptr)
      arguments_[at].value = &words_[at];
  }
  for (const Texture& texture : textures_) KERNPORT_TRY(texture.refresh(queue));
  return queue.launch(entry_->kernel, shape_, std::span<const kernport_argument>(arguments_));
}

}  // namespace kernport::grid

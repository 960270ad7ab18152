// What the slots hold on one path through a kernel. Every branch copies them and every join
// compares them, so copies share what they have in common, and both cost only as much as has
// changed.
#pragma once

#include <memory>
#include <vector>

#include "codegen/ir/program.hpp"
#include "codegen/language/meaning/values/value.hpp"

namespace kernport::codegen::language {

// Holds one scalar.
struct Slot {
  enum Kind : std::uint8_t { cell, reduction, result, has_returned, variable };

  Kind kind = cell;
  int which = 0;      // a field, a total or a variable
  int component = 0;  // of a reduction, its Reducer
  PerAxis<int> offset{};
  std::optional<Type> type = {};  // none: that of each value

  auto operator<=>(const Slot&) const = default;
};

class Slots {
 public:
  struct Node;

  const Value* find(const Slot& slot) const;
  // Each value that a slot is given, on any path, has a version of its own.
  void set(const Slot& slot, Value value, std::size_t version);
  void erase_from(const Slot& first);

  // In order, those that `other` lacks or has in another version.
  std::vector<Slot> unlike(const Slots& other) const;

 private:
  std::shared_ptr<Node> root_;
};

}  // namespace kernport::codegen::language

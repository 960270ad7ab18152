// What a value is in another cell: the same operations, on the reads and the coordinates there.
#pragma once

#include <map>
#include <set>

#include "codegen/language/meaning/expressions/scope.hpp"

namespace kernport::codegen::language {

// One for each kernel. Nothing is moved twice by one offset, so nesting does not multiply the work.
class Offsets {
 public:
  explicit Offsets(Typing& typing) : typing_(typing) {}

  // The scope has a kernel. `whole` names the value in messages.
  Result<Value> apply(Scope& scope, const Value& value, const PerAxis<int>& offset,
                      syntax::Name whole);

  // The reads that are its scalars count only if the kernel comes to use them.
  void count_if_used(const Value& value);
  // Takes the offsets from those that it did not.
  void drop_unused(Kernel& kernel) const;

 private:
  struct Move;
  using Moved = std::pair<std::uint32_t, PerAxis<int>>;  // a recipe, and by how much

  Result<Expr> moved(const Move& move, Expr root, const PerAxis<int>& offset);
  std::optional<Expr> moved_coordinate(const Move& move, Expr expr, const PerAxis<int>& offset);
  Result<Expr> moved_read(const Move& move, Expr read, const PerAxis<int>& offset);
  Result<Weak> moved(const Move& move, Weak root, const PerAxis<int>& offset);
  Moved key_for(Weak weak, const PerAxis<int>& offset) const;
  std::optional<Weak> known(const Moved& key, bool is_float) const;

  Typing& typing_;
  std::map<PerAxis<int>, std::unordered_map<Expr, Expr>> nodes_;
  // Recipes are not shared by value as nodes are, so each moved one remembers its origin.
  std::map<Moved, std::uint32_t> recipes_;
  std::unordered_map<std::uint32_t, Moved> origins_;
  std::set<Expr> doubtful_reads_;
};

}  // namespace kernport::codegen::language

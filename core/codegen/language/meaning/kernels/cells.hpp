// Keeps account of what one kernel reads and stores.
#pragma once

#include <map>
#include <set>

#include "codegen/language/meaning/boundaries/listed_reads.hpp"
#include "codegen/language/meaning/expressions/scope.hpp"
#include "codegen/language/meaning/statements/flow.hpp"

namespace kernport::codegen::language {

using Component = std::pair<int, int>;  // of a field

// "'u'", or "'f(3)'".
std::string quote_component(const Context& context, Component component);

// Fills in the kernel's sources, accesses and read_after_store.
class Cells {
 public:
  struct Stored {
    Slot slot;
    Place at = 0;
  };

  // `grid` is that of its fields.
  Cells(Typing& typing, Kernel& kernel, int grid) : typing_(typing), kernel_(kernel), grid_(grid) {}

  int grid() const { return grid_; }
  int axes() const { return axes_of(typing_.context().program, grid_); }
  // The first field that was read or stored relative to the cell.
  std::optional<int> first_field() const { return first_field_; }

  // The kernel then runs over a list, and its reads are gathers. One i64 for each of `axes`.
  void follow_list(std::vector<Expr> coordinates) { listed_.row = std::move(coordinates); }
  bool follows_list() const { return !listed_.row.empty(); }
  const ListedReads& listed() const { return listed_; }
  // Along one of the program's axes.
  Expr coordinate(int axis) const;
  // Along each of the grid's own.
  std::vector<Expr> coordinates(PerAxis<int> offset = {}) const;
  Expr length(int own_axis) const;
  Expr is_on_grid() const;

  // Refuses a field of another grid.
  Result<Slot> slot_of(const Cell& cell);
  void note_read(const Slot& slot);
  void note_store(const Slot& slot, Place at);
  void note_scatter(Component component, Place at);
  // What it held before the kernel.
  Result<Value> read(const Slot& slot, Place at);
  // One that is never read, but has a say in the cells covered, and gets boundary rules.
  const Access& add_access(const Slot& slot, Place at);
  // The same over a list. Gives its position in the kernel's `gathered`.
  int gathered_source(const Slot& slot);

  // In the order of their first stores.
  const std::vector<Stored>& stored() const { return stored_; }
  const std::map<Component, Place>& scattered() const { return scattered_; }
  // None for one that a boundary rule brought.
  std::optional<Place> place_of_access(std::size_t access) const;

  // After the rules are attached. In a kernel with a group it is an error.
  Result<> warn_of_missing_boundaries() const;

 private:
  Value read_listed(const Slot& slot, Place at);
  Failure on_another_grid(const Cell& cell) const;

  Typing& typing_;
  Kernel& kernel_;
  int grid_;
  std::optional<int> first_field_;
  ListedReads listed_;
  std::map<Component, int> sources_;  // each maps to a position in the kernel's list
  std::map<Slot, std::size_t> accesses_;
  std::vector<Place> places_;  // where each access first stands
  std::vector<Stored> stored_;
  std::set<Slot> stored_slots_;
  std::map<Component, Place> scattered_;
  std::set<int> read_after_store_;
};

}  // namespace kernport::codegen::language

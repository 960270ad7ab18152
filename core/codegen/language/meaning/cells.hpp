// Keeps account of what one kernel reads and stores, and checks what follows from that.
#pragma once

#include <map>
#include <set>

#include "codegen/language/meaning/scope.hpp"

namespace kernport::codegen::language {

// Fills in the kernel's sources, accesses, stores and read_after_store.
class Cells {
 public:
  Cells(Typing& typing, Kernel& kernel) : typing_(typing), kernel_(kernel) {}

  Result<Value> read(const Cell& cell);
  Result<> store(const Cell& cell, const Value& value);

  // After the last statement: no cell may read what another one stores.
  Result<> check_independence() const;
  // After the rules are attached.
  void warn_of_missing_boundaries() const;

 private:
  using Component = std::pair<int, int>;  // of a field

  Result<Component> component_of(const Cell& cell) const;
  const Source& source_of(const Access& access) const;

  Typing& typing_;
  Kernel& kernel_;
  std::map<Component, int> sources_;  // each maps to a position in the kernel's list
  std::map<std::pair<int, PerAxis<int>>, std::size_t> accesses_;
  std::map<Component, std::size_t> stores_;
  std::set<int> read_after_store_;
  std::vector<Place> places_;  // where each access first stands
};

}  // namespace kernport::codegen::language

// Which array holds each field of a simulation.
#pragma once

#include "grid/kernels/executor.hpp"

namespace kernport::grid {

class Fields {
 public:
  Fields(const codegen::Program& program, const Site& site);

  // By field. An array keeps its address, and has no buffer until `require` or `bind`.
  Executor::Arrays arrays() const { return holders().first(homes_.size()); }
  // The same, and then a spare for each field, into which fused steps can store it.
  Executor::Arrays holders() const { return holders_; }
  int spare_of(int field) const { return field + static_cast<int>(homes_.size()); }
  // Allocates the field's array if it has none.
  [[nodiscard]] Result<const Array*> require(int field);
  // The same for each field that a kernel touches.
  [[nodiscard]] Result<> require_all(const codegen::Footprint& footprint);
  void bind(int field, Array array);

  // Only the names move.
  void swap(int first, int second) { std::swap(holders_[first], holders_[second]); }
  // Each field takes the array that field `sources[field]` has now.
  void rename(std::span<const int> sources);
  // Frees the spares that hold our own memory, and says whether there were any.
  bool release_spares();
  // Frees or unbinds every array on these grids, whose shapes have changed.
  void release_grids(const std::set<int>& grids);
  // Moves data so that each of the caller's arrays holds the field that it was bound to.
  [[nodiscard]] Result<> settle();

 private:
  struct Exchange {
    Exchange(codegen::Program parsed, Site own)
        : program(std::move(parsed)), site(std::move(own)), executor(program, site) {}

    codegen::Program program;
    Site site;  // whose main grid is that of the arrays
    Executor executor;
  };

  [[nodiscard]] Result<> exchange(int grid, const Array& a, const Array& b);

  const codegen::Program& program_;
  const Site& site_;
  std::vector<Array> arrays_;
  std::vector<Array*> holders_;
  std::vector<Array*> homes_;                         // what each field was bound to, or null
  std::map<std::array<int, 3>, Exchange> exchanges_;  // by grid, cell size and components
};

}  // namespace kernport::grid

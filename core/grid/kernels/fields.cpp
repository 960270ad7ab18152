#include "grid/kernels/fields.hpp"

#include <algorithm>

#include "grid/storage/exchange.hpp"
#include "grid/storage/overlap.hpp"

namespace kernport::grid {

Fields::Fields(const codegen::Program& program, const Site& site)
    : program_(program),
      site_(site),
      arrays_(2 * program.fields.size()),
      homes_(program.fields.size()) {
  for (Array& array : arrays_) holders_.push_back(&array);
}

Result<const Array*> Fields::require(int field) {
  Array& array = *holders_[field];
  if (!array.buffer) {
    const Field& declared = program_.fields[field % homes_.size()];
    KERNPORT_LET(grid, grid_of(program_, site_, declared.grid));
    KERNPORT_LET(fresh, allocate_array(site_.device, site_.queue, grid, declared));
    array = std::move(fresh);
  }
  return &array;
}

Result<> Fields::require_all(const codegen::Footprint& footprint) {
  for (const codegen::FieldUse& use : footprint.fields) KERNPORT_TRY(require(use.field));
  return {};
}

void Fields::bind(int field, Array array) {
  *holders_[field] = std::move(array);
  homes_[field] = holders_[field];
  for (auto& [kind, exchange] : exchanges_) exchange.executor.forget_arrays();
}

void Fields::rename(std::span<const int> sources) {
  const std::vector<Array*> before = holders_;
  for (std::size_t field = 0; field < sources.size(); ++field)
    holders_[field] = before[sources[field]];
}

bool Fields::release_spares() {
  bool released = false;
  for (Array* spare : std::span(holders_).subspan(homes_.size())) {
    if (!spare->is_own) continue;
    *spare = {};
    released = true;
    for (auto& [kind, exchange] : exchanges_) exchange.executor.forget_arrays();
  }
  return released;
}

void Fields::release_grids(const std::set<int>& grids) {
  for (std::size_t field = 0; field < homes_.size(); ++field) {
    if (!grids.contains(program_.fields[field].grid)) continue;
    *holders_[field] = {};
    homes_[field] = nullptr;
  }
  std::erase_if(exchanges_, [&](const auto& entry) { return grids.contains(entry.first[0]); });
}

Result<> Fields::settle() {
  for (int field = 0; field < std::ssize(homes_); ++field) {
    Array* home = homes_[field];
    if (home == nullptr || home == holders_[field]) continue;
    KERNPORT_LET(holder, require(field));
    KERNPORT_TRY(exchange(program_.fields[field].grid, *home, *holder));
    std::swap(*std::ranges::find(holders_, home), holders_[field]);
  }
  return {};
}

Result<> Fields::exchange(int grid, const Array& a, const Array& b) {
  if (are_identical(a, b)) return {};
  const std::array kind = {grid, a.cell_size, a.components};
  if (!exchanges_.contains(kind)) {
    KERNPORT_LET(own, grid_of(program_, site_, grid));
    KERNPORT_LET(program, exchange_program(own.rank, a.cell_size, a.components));
    exchanges_.try_emplace(kind, std::move(program), site_).first->second.site.grid = own;
  }
  Exchange& found = exchanges_.at(kind);
  found.site.queue = site_.queue;
  return found.executor.enqueue(0, std::array{&a, &b}, Scalars(found.program));
}

}  // namespace kernport::grid

#include "grid/split/replicas.hpp"

#include <algorithm>

#include "grid/split/combine.hpp"
#include "grid/storage/transfer.hpp"

namespace kernport::grid {
namespace {

struct ChangedElement {
  std::uint64_t position = UINT64_MAX;  // which pads a member's list
  std::uint64_t bits = 0;
};

std::uint64_t element_of(const Team::Bytes& bytes, std::size_t size, std::uint64_t position) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &bytes[position * size], size);
  return bits;
}

// Of two members that have changed an element from `agreed`.
std::uint64_t merged_element(std::optional<codegen::Step::Change> change, codegen::Type type,
                             std::uint64_t agreed, std::uint64_t first, std::uint64_t second) {
  using codegen::Reducer;
  if (!change || first == agreed) return second;
  if (change == codegen::Step::add)
    return combine(Reducer::sum, type, first, difference(type, second, agreed));
  return combine(change == codegen::Step::min ? Reducer::min : Reducer::max, type, first, second);
}

}  // namespace

Result<> Replicas::before(int kernel) {
  KERNPORT_TRY(merge_for(kernel));
  for (const auto& [field, scatter] : site_.share->needs[kernel].scatters) {
    if (unmerged_.contains(field)) continue;
    KERNPORT_LET(agreed, contents_of(field));
    unmerged_.emplace(field, Unmerged{kernel, scatter, std::move(agreed)});
  }
  return {};
}

Result<> Replicas::merge_for(int kernel) {
  std::vector<int> due;
  for (const auto& [field, unmerged] : unmerged_)
    if (disturbs(kernel, field, unmerged)) due.push_back(field);
  for (const int field : due) KERNPORT_TRY(merge(field));
  return {};
}

Result<> Replicas::merge_all() {
  while (!unmerged_.empty()) KERNPORT_TRY(merge(unmerged_.begin()->first));
  return {};
}

// Another kernel may need the array, or move the list's rows to other members.
bool Replicas::disturbs(int kernel, int field, const Unmerged& unmerged) const {
  if (kernel == unmerged.kernel) return !unmerged.scatter.can_wait;
  const std::vector<codegen::FieldUse>& its_own = executor_.footprint(unmerged.kernel).fields;
  return std::ranges::any_of(executor_.footprint(kernel).fields, [&](const codegen::FieldUse& use) {
    return use.field == field ||
           (use.written && !lies_on_main_grid(program_, use.field) &&
            std::ranges::count(its_own, use.field, &codegen::FieldUse::field) > 0);
  });
}

Result<Team::Bytes> Replicas::contents_of(int field) {
  KERNPORT_LET(grid, grid_of(program_, site_, program_.fields[field].grid));
  KERNPORT_LET(array, fields_.require(field));
  Team::Bytes bytes(grid.cells() * array->components * array->cell_size);
  KERNPORT_TRY(download(site_.queue, grid, *array, 0, bytes));
  return bytes;
}

Result<> Replicas::merge(int field) {
  const Unmerged unmerged = std::move(unmerged_.extract(field).mapped());
  const codegen::Type type = program_.fields[field].type;
  const auto size = static_cast<std::size_t>(size_of(type));
  KERNPORT_LET(contents, contents_of(field));
  std::vector<ChangedElement> own;
  for (std::uint64_t at = 0; at < contents.size() / size; ++at)
    if (const auto bits = element_of(contents, size, at);
        bits != element_of(unmerged.agreed, size, at))
      own.push_back({at, bits});
  KERNPORT_LET(counts, site_.team.gather_values<std::uint64_t>(own.size()));
  own.resize(std::ranges::max(counts));
  if (own.empty()) return {};
  KERNPORT_LET(all, site_.team.gather_lists<ChangedElement>(own));

  contents = unmerged.agreed;
  for (const auto& [at, bits] : all) {
    if (at == ChangedElement().position) continue;
    const std::uint64_t merged =
        merged_element(unmerged.scatter.change, type, element_of(unmerged.agreed, size, at),
                       element_of(contents, size, at), bits);
    std::memcpy(&contents[at * size], &merged, size);
  }
  KERNPORT_LET(grid, grid_of(program_, site_, program_.fields[field].grid));
  return upload(site_.queue, grid, *fields_.arrays()[field], 0, contents);
}

}  // namespace kernport::grid

#include "grid/blocks/records.hpp"

#include <algorithm>
#include <utility>

#include "codegen/lower/reduction.hpp"

namespace kernport::grid {
namespace {

using codegen::total_cell_bytes;

constexpr std::uint64_t usual_tape_cells = 1 << 17;

}  // namespace

std::uint64_t Records::cells_of(const codegen::Append& append) const {
  std::uint64_t cells = 0;
  for (const int record : append.records) cells += program_.records[record].width();
  return cells;
}

Result<> Records::append(const codegen::Append& append, const Buffer& totals) {
  return this->append(append.records, cells_of(append), totals, append.first_total);
}

Result<Tape> Records::divert(std::uint64_t cells, const std::function<Result<>()>& appends) {
  KERNPORT_LET(other, blank_tape(cells));
  std::swap(tape_, other);
  const Result<> appended = appends();
  std::swap(tape_, other);
  KERNPORT_TRY(appended);
  return std::move(other);
}

Result<> Records::drain() {
  if (tape_.cells == 0) return {};
  std::vector<std::byte> bytes(tape_.cells * total_cell_bytes);
  KERNPORT_TRY(site_.queue.read(bytes, tape_.buffer));
  auto cell = bytes.begin();
  for (const int which : std::exchange(tape_.records, {})) {
    const codegen::Record& record = program_.records[which];
    for (int column = 0; column < record.width(); ++column, cell += total_cell_bytes)
      tables_[which].insert(tables_[which].end(), cell, cell + size_of(record.type));
  }
  tape_.cells = 0;
  return {};
}

std::uint64_t Records::rows(int record) const {
  const codegen::Record& found = program_.records[record];
  return tables_[record].size() / size_of(found.type) / found.width();
}

void Records::extend(int record, std::span<const std::byte> elements) {
  tables_[record].insert(tables_[record].end(), elements.begin(), elements.end());
}

void Records::clear() {
  std::ranges::fill(tables_, std::vector<std::byte>());
  ++edition_;
}

Result<> Records::append(std::span<const int> records, std::uint64_t cells, const Buffer& from,
                         std::uint64_t first_cell) {
  if (cells == 0) return {};
  const std::uint64_t capacity = tape_.buffer ? tape_.buffer.size() / total_cell_bytes : 0;
  if (tape_.cells + cells > capacity) KERNPORT_TRY(drain());
  if (cells > capacity) {
    KERNPORT_LET(longer, blank_tape(std::max(cells, usual_tape_cells)));
    tape_ = std::move(longer);
  }
  KERNPORT_TRY(site_.queue.copy(tape_.buffer, tape_.cells * total_cell_bytes, from,
                                first_cell * total_cell_bytes, cells * total_cell_bytes));
  tape_.cells += cells;
  tape_.records.insert(tape_.records.end(), records.begin(), records.end());
  return {};
}

Result<Tape> Records::blank_tape(std::uint64_t cells) const {
  if (cells == 0) return Tape();
  KERNPORT_LET(buffer, site_.device.allocate(cells * total_cell_bytes));
  return Tape{std::move(buffer)};
}

}  // namespace kernport::grid

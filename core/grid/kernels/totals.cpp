#include "grid/kernels/totals.hpp"

#include <algorithm>
#include <bit>

#include "codegen/lower/reduction.hpp"
#include "runtime/work/private_api.hpp"

namespace kernport::grid {

// So a value of 4 bytes is the low half of its cell.
static_assert(std::endian::native == std::endian::little);
static_assert(codegen::total_cell_bytes == sizeof(std::uint64_t));

Result<> Totals::provide() {
  if (buffer_ || program_.totals.empty()) return {};
  std::size_t most_reductions = 0;
  for (const codegen::Kernel& kernel : program_.kernels)
    most_reductions = std::max(most_reductions, kernel.reductions.size());
  const std::size_t cells = program_.totals.size() + most_reductions * codegen::max_reducing_groups;

  Buffer fresh;
  KERNPORT_TRY(provide_zeros(site_, fresh, cells * codegen::total_cell_bytes));
  std::vector<std::uint64_t> initial;
  for (const codegen::Total& total : program_.totals) initial.push_back(total.initial.value_or(0));
  if (std::ranges::any_of(initial, [](std::uint64_t bits) { return bits != 0; })) {
    // A graph must not hold this, or each replay would begin again.
    KERNPORT_LET(queue,
                 runtime::is_recording(*site_.queue.get()) ? site_.device.queue() : site_.queue);
    KERNPORT_TRY(queue.write(fresh, 0, initial));
  }
  buffer_ = std::move(fresh);
  return {};
}

Result<std::uint64_t> Totals::read(int total) {
  KERNPORT_TRY(provide());
  std::array<std::uint64_t, 1> cell{};
  KERNPORT_TRY(site_.queue.read(cell, buffer_, total * sizeof cell));
  return size_of(program_.totals[total].type) == sizeof cell ? cell[0] : cell[0] & UINT32_MAX;
}

Result<> Totals::write(int total, std::uint64_t bits) {
  KERNPORT_TRY(provide());
  return site_.queue.write(buffer_, total * sizeof bits, std::array{bits});
}

}  // namespace kernport::grid

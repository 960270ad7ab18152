#include "grid/checkpoint/record_log.hpp"

#include "grid/checkpoint/pieces.hpp"

namespace kernport::checkpoint {

Result<> save_record(const Directory& directory, std::string file, std::span<const std::byte> rows,
                     std::span<const Piece> saved, Table& table) {
  const Region all = all_of(table.shape);
  Region fresh = all;
  for (const Piece& piece : saved) {
    if (!directory.look_for(piece)) break;
    table.pieces.push_back(piece);
    fresh[0].start = piece.region[0].stop;
  }
  if (fresh[0].length() == 0) return {};
  for (; !table.pieces.empty(); table.pieces.pop_back()) {
    const Interval last = table.pieces.back().region[0];
    if (last.length() > 2 * fresh[0].length()) break;
    fresh[0].start = last.start;
  }

  const auto fetch = [&](const Region& chunk, std::span<std::byte> elements) {
    const std::size_t first = place_in(all, chunk, 0) * kernport_type_size(table.type);
    std::ranges::copy(rows.subspan(first, elements.size()), elements.begin());
    return Result<>();
  };
  KERNPORT_LET(piece, write_piece(directory, std::move(file), table.type, fresh, fetch));
  table.pieces.push_back(std::move(piece));
  return {};
}

}  // namespace kernport::checkpoint

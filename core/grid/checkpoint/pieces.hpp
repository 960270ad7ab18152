// Moves boxes between memory and pieces, a chunk at a time.
#pragma once

#include <functional>

#include "grid/checkpoint/directory.hpp"

namespace kernport::checkpoint {

// Fills or takes the elements of a chunk: a box whose elements follow each other in its region.
using VisitChunk = std::function<Result<>(const Region& chunk, std::span<std::byte> elements)>;

[[nodiscard]] Result<Piece> write_piece(const Directory& directory, std::string file,
                                        kernport_type type, Region region, const VisitChunk& fetch);

// Delivers the whole region, however its pieces cut it. Each that it touches is read once and to
// its end, and only then is it known to be sound.
[[nodiscard]] Result<> read_pieces(const Directory& directory, const Table& table,
                                   const Region& region, const VisitChunk& deliver);

}  // namespace kernport::checkpoint

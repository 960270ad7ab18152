// Saves a record that grows. Rows that are on the disk stay in their pieces, and pieces merge so
// that each is over twice as long as the next: n rows lie in about log n, and are each written
// about log n times, however often they are saved.
#pragma once

#include "grid/checkpoint/directory.hpp"

namespace kernport::checkpoint {

// Gives `table` its pieces: those of `saved` that can stay, and at most one new `file`.
[[nodiscard]] Result<> save_record(const Directory& directory, std::string file,
                                   std::span<const std::byte> rows, std::span<const Piece> saved,
                                   Table& table);

}  // namespace kernport::checkpoint

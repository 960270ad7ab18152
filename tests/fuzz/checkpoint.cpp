// A checkpoint's manifest. The input is tried as it is, and with a right checksum after it.
#include <fmt/core.h>

#include "fuzz/target.hpp"
#include "grid/checkpoint/checksum.hpp"
#include "grid/checkpoint/manifest.hpp"

namespace kernport::fuzz {
namespace {

// What restoring takes on trust.
void check_piece(const checkpoint::Piece& piece, const checkpoint::Table& table) {
  require(piece.file.find_first_of("/\\:") == std::string::npos, "a piece is in the directory");
  require(piece.region.size() == table.shape.size(), "a piece has its table's axes");
  require(overlap_of(piece.region, checkpoint::all_of(table.shape)) == piece.region,
          "a piece lies in its table");
  const std::int64_t data_bytes = count_of(piece.region) * kernport_type_size(table.type);
  require(data_bytes > 0 && data_bytes <= static_cast<std::int64_t>(piece.bytes),
          "a piece's file has room for its box");
}

void check_manifest(std::string_view text) {
  const Result<checkpoint::Manifest> manifest = checkpoint::parse_manifest(text);
  if (!manifest) return require_printable_refusal(manifest.error());

  require(manifest->shape.size() <= KERNPORT_MAX_RANK, "the shape has a simulation's rank");
  for (const auto* tables : {&manifest->fields, &manifest->records})
    for (const checkpoint::Table& table : *tables)
      for (const checkpoint::Piece& piece : table.pieces) check_piece(piece, table);

  const std::string printed = print_manifest(*manifest);
  const Result<checkpoint::Manifest> again = checkpoint::parse_manifest(printed);
  require(again && print_manifest(*again) == printed, "a manifest reads back", printed);
}

void fuzz_checkpoint(std::string_view input) {
  check_manifest(input);
  check_manifest(fmt::format("{}checksum {:016x}\n", input, checkpoint::checksum_of(input)));
}

}  // namespace
}  // namespace kernport::fuzz

KERNPORT_FUZZ(kernport::fuzz::fuzz_checkpoint)

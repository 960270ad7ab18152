// The text that says what a checkpoint holds. docs/checkpoints.md gives its form, which is kept for
// ever: whatever is added needs a new version, and the old ones must still be read.
#pragma once

#include <kernport/simulation.h>

#include <kernport/result.hpp>
#include <string>

#include "grid/checkpoint/region.hpp"

namespace kernport::checkpoint {

inline constexpr std::uint32_t format_version = 1;

// One .npy file, with a box of a field or some rows of a record.
struct Piece {
  std::string file;
  Region region;
  std::uint64_t bytes = 0;
  std::uint64_t checksum = 0;
};

// A field, an array or a record. What lies in no piece is zero.
struct Table {
  std::string name;
  kernport_type type = 0;
  Extents shape;  // with any components or columns as a last axis
  std::vector<Piece> pieces = {};
};

struct Number {
  std::string name;
  kernport_scalar value;
};

struct Manifest {
  std::uint64_t program = 0;  // the checksum of its words
  Extents shape;
  std::uint64_t iteration = 0;
  bool is_initialised = false;
  bool has_ended = false;
  std::vector<Number> parameters = {};
  std::vector<Number> states = {};
  std::vector<Number> reductions = {};  // those that have values
  std::vector<Table> fields = {};       // those that have shapes
  std::vector<Table> records = {};
};

std::string print_manifest(const Manifest& manifest);
// A refusal's message goes on from the file's name: "is cut short".
[[nodiscard]] Result<Manifest> parse_manifest(std::string_view text);

}  // namespace kernport::checkpoint

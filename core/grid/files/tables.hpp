// Saves records: one as .npy, or any that keep pace with each other as the columns of a .csv.
#pragma once

#include <kernport/files.h>

#include <filesystem>
#include <vector>

#include "support/whole_file.hpp"

namespace kernport::files {

struct Table {
  std::filesystem::path path;
  bool is_csv = false;
  std::vector<int> records;
};

// What a list of outputs asks for.
struct Outputs {
  std::vector<kernport_output> fields;
  std::vector<Table> tables;
};

// Refuses what could not be written of the records, and leaves the fields unchecked.
[[nodiscard]] Result<Outputs> sort_outputs(kernport_simulation* simulation,
                                           const kernport_output* outputs, std::uint32_t count);

// The files are not yet committed.
[[nodiscard]] Result<std::vector<WholeFile>> write_tables(kernport_simulation& simulation,
                                                          std::span<const Table> tables);

}  // namespace kernport::files

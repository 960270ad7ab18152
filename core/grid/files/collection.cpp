#include "grid/files/collection.hpp"

#include <charconv>
#include <fstream>

#include "grid/files/xml.hpp"
#include "platform/system.hpp"
#include "support/whole_file.hpp"

namespace kernport::files {

void Collection::recall(std::uint64_t last_step) {
  entries_.clear();
  if (std::error_code missing; !std::filesystem::is_regular_file(path_, missing)) return;
  std::ifstream file(path_, std::ios::binary);
  for (std::string line; std::getline(file, line);) {
    const std::size_t mark = line.rfind('_');
    if (!line.starts_with("    <DataSet ") || mark == std::string::npos) continue;
    std::uint64_t step = 0;
    const auto parsed = std::from_chars(line.data() + mark + 1, line.data() + line.size(), step);
    if (parsed.ec == std::errc() && step <= last_step) entries_ += line + '\n';
  }
}

Result<> Collection::add(const std::filesystem::path& frame, double time) {
  entries_ += fmt::format("    <DataSet timestep=\"{}\" part=\"0\" file=\"{}\"/>\n", time,
                          escaped(platform::text_of(frame.filename())));
  KERNPORT_LET(file, WholeFile::create(path_));
  KERNPORT_TRY(file.write(fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<VTKFile type="Collection" version="1.0">
  <Collection>
{}  </Collection>
</VTKFile>
)",
                                      entries_)));
  return file.commit();
}

}  // namespace kernport::files

#include "grid/files/collection.hpp"

#include "grid/files/xml.hpp"
#include "platform/system.hpp"
#include "support/whole_file.hpp"

namespace kernport::files {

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

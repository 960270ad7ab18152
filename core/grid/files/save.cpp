// Saving fields, and its C API.
#include "grid/files/save.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <set>
#include <vector>

#include "grid/files/leader.hpp"
#include "grid/files/tables.hpp"
#include "platform/files.hpp"
#include "platform/system.hpp"
#include "support/abi.hpp"
#include "support/fail.hpp"
#include "support/text.hpp"

namespace kernport::files {
namespace {

namespace fs = std::filesystem;

Result<const Format*> format_for(const Field& field, const std::string& path) {
  const std::array formats = {&npy_format, &vti_format, &png_format};
  const auto* const found = std::ranges::find_if(
      formats, [&](const Format* format) { return lower_case(path).ends_with(format->extension); });
  if (found == formats.end())
    return refuse("cannot write '{}': its extension must be .npy, .vti or .png", path);

  const Format& format = **found;
  const std::size_t rank = field.grid.size();
  if (rank > format.max_rank)
    return refuse("cannot write '{}': field '{}' has {} axes, and {} at most {}; use .npy", path,
                  field.name, rank, format.extension, format.max_rank);
  for (const std::int64_t extent : std::span(field.grid).last(std::min(rank, format.limited_axes)))
    if (extent > format.max_extent)
      return refuse("cannot write '{}': field '{}' is {} cells long, and {} at most {}; use .npy",
                    path, field.name, extent, format.extension, format.max_extent);
  return &format;
}

}  // namespace

Result<std::vector<Job>> plan(kernport_simulation* simulation, const kernport_output* outputs,
                              std::uint32_t count) {
  KERNPORT_REQUIRE(simulation);
  if (count != 0) KERNPORT_REQUIRE(outputs);
  std::vector<Job> jobs;
  std::set<fs::path> targets;
  for (const kernport_output& output : std::span(outputs, count)) {
    KERNPORT_REQUIRE(output.field, output.path);
    KERNPORT_LET(field, Field::find(Simulation::share(simulation), output.field));
    KERNPORT_LET(format, format_for(field, output.path));
    const fs::path path = platform::path_from(output.path);
    std::error_code unreachable;  // which creating the file reports
    const fs::path target = fs::weakly_canonical(fs::absolute(path), unreachable);
    if (!unreachable && !targets.insert(target).second)
      return refuse("cannot write '{}' twice: give each output a file of its own", output.path);
    jobs.push_back({field, format, path});
  }
  return jobs;
}

Result<> try_path(const fs::path& path) {
  // Opening and closing a pipe would tell its reader that the data has ended.
  if (!platform::is_pipe(path)) KERNPORT_TRY(WholeFile::create(path));
  return {};
}

Result<> save(std::span<const Job> jobs, std::vector<WholeFile> written) {
  for (const Job& job : jobs) {
    KERNPORT_LET(file, WholeFile::create(job.path));
    KERNPORT_TRY(job.format->write(job.field, file));
    written.push_back(std::move(file));
  }
  for (WholeFile& file : written) KERNPORT_TRY(file.commit());
  return {};
}

}  // namespace kernport::files

using namespace kernport;
using namespace kernport::files;

kernport_status kernport_files_save(kernport_simulation* simulation, const kernport_output* outputs,
                                    uint32_t count) {
  return guard([&]() -> Result<> {
    KERNPORT_LET(sorted, sort_outputs(simulation, outputs, count));
    KERNPORT_LET(jobs, plan(simulation, sorted.fields.data(), detail::count(sorted.fields)));
    return write_on_leader(*simulation, jobs, [&](const std::vector<Job>& ready) -> Result<> {
      KERNPORT_LET(written, write_tables(*simulation, sorted.tables));
      return save(ready, std::move(written));
    });
  });
}

kernport_status kernport_files_check(kernport_simulation* simulation,
                                     const kernport_output* outputs, uint32_t count) {
  return guard([&]() -> Result<> {
    KERNPORT_LET(sorted, sort_outputs(simulation, outputs, count));
    KERNPORT_LET(jobs, plan(simulation, sorted.fields.data(), detail::count(sorted.fields)));
    return run_on_leader(*simulation, [&]() -> Result<> {
      for (const Job& job : jobs) KERNPORT_TRY(try_path(job.path));
      for (const Table& table : sorted.tables) KERNPORT_TRY(try_path(table.path));
      return {};
    });
  });
}

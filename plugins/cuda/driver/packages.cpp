#include "packages.hpp"

#include <kernport/sdk/files.hpp>
#include <kernport/sdk/library.hpp>
#include <kernport/sdk/process.hpp>

#include "toolkit.hpp"

namespace kernport::cuda {
namespace {

// Where pip puts packages, for the Pythons that this user is likely to mean.
std::vector<std::filesystem::path> pip_sites() {
  std::vector<std::filesystem::path> prefixes = sdk::search_path("VIRTUAL_ENV");
  for (const auto& prefix : sdk::search_path("CONDA_PREFIX")) prefixes.push_back(prefix);
  for (const auto& home : sdk::search_path("HOME")) prefixes.push_back(home / ".local");
  for (const auto& python : sdk::find_programs(sdk::on_windows ? "python" : "python3"))
    prefixes.push_back(sdk::on_windows ? python.parent_path() : python.parent_path().parent_path());
  if (!sdk::on_windows) prefixes.emplace_back("/usr/local");

  std::vector<std::filesystem::path> sites = sdk::search_path("PYTHONPATH");
  for (const auto& prefix : prefixes) {
    if (sdk::on_windows) sites.push_back(prefix / "Lib/site-packages");
    std::error_code error;
    for (std::filesystem::directory_iterator entry(prefix / "lib", error), end;
         !error && entry != end; entry.increment(error)) {
      if (!sdk::text_of(entry->path().filename()).starts_with("python3")) continue;
      sites.push_back(entry->path() / "site-packages");
      sites.push_back(entry->path() / "dist-packages");
    }
  }
  return sites;
}

}  // namespace

std::vector<std::filesystem::path> package_directories(const char* package, int driver_version) {
  std::vector<std::filesystem::path> directories, folders;
  if (const Result<Toolkit> toolkit = find_toolkit(driver_version)) {
    directories.push_back(toolkit->nvrtc.parent_path());
    folders.push_back(toolkit->nvrtc.parent_path() / "../..");
  }
  for (const auto& site : pip_sites()) folders.push_back(site / "nvidia");
  for (const auto& folder : folders)
    for (const char* part : {"lib", "bin", "bin/x86_64"})
      directories.push_back(folder / package / part);
  return directories;
}

}  // namespace kernport::cuda

#include "search.hpp"

#include <fmt/core.h>

#include <kernport/sdk/files.hpp>
#include <kernport/sdk/library.hpp>
#include <kernport/sdk/process.hpp>

#include "driver/toolkit.hpp"

namespace kernport::cuda {
namespace {

// The folders `nvidia` in which pip puts NVIDIA's packages, for each Python in sight.
std::vector<std::filesystem::path> pip_folders() {
  std::vector<std::filesystem::path> prefixes = sdk::search_path("VIRTUAL_ENV"), folders;
  for (const auto& prefix : sdk::search_path("CONDA_PREFIX")) prefixes.push_back(prefix);
  for (const auto& python : sdk::find_programs(sdk::on_windows ? "python" : "python3"))
    prefixes.push_back(sdk::on_windows ? python.parent_path() : python.parent_path().parent_path());
  for (const auto& home : sdk::search_path("HOME")) prefixes.push_back(home / ".local");

  for (const auto& prefix : prefixes) {
    folders.push_back(prefix / "Lib/site-packages/nvidia");
    std::error_code error;
    for (std::filesystem::directory_iterator entry(prefix / "lib", error), end;
         !error && entry != end; entry.increment(error))
      if (sdk::text_of(entry->path().filename()).starts_with("python3"))
        folders.push_back(entry->path() / "site-packages/nvidia");
  }
  return folders;
}

}  // namespace

std::vector<std::string> cublas_files(int driver_version) {
  const Result<Toolkit> toolkit = find_toolkit(driver_version);
  std::vector<std::filesystem::path> from_pip = pip_folders();
  if (toolkit) from_pip.insert(from_pip.begin(), toolkit->nvrtc.parent_path() / "../..");

  std::vector<std::string> files;
  const auto add_if_there = [&](const std::filesystem::path& file) {
    std::error_code ignored;
    if (std::filesystem::exists(file, ignored)) files.push_back(sdk::text_of(file));
  };
  for (int major = std::clamp(driver_version / 1000, 11, 13); major >= 11; --major) {
    const std::string name = sdk::on_windows ? fmt::format("cublas64_{}.dll", major)
                                             : fmt::format("libcublas.so.{}", major);
    if (toolkit) add_if_there(toolkit->nvrtc.parent_path() / name);
    files.push_back(name);
    // Before CUDA 13, each package has a folder of its own.
    const std::string package = major >= 13 ? fmt::format("cu{}", major) : "cublas";
    for (const auto& folder : from_pip)
      for (const char* part : {"lib", "bin", "bin/x86_64"})
        add_if_there(folder / package / part / name);
  }
  return files;
}

}  // namespace kernport::cuda

#include "toolkit.hpp"

#include <fmt/core.h>

#include <array>
#include <kernport/sdk/files.hpp>
#include <kernport/sdk/library.hpp>
#include <kernport/sdk/process.hpp>
#include <optional>

namespace kernport::cuda {
namespace {

namespace fs = std::filesystem;

constexpr const char* half_header = "cuda_fp16.h";

struct Release {
  int major;
  const char* file;
};
constexpr std::array<Release, 3> releases{
    {{13, sdk::on_windows ? "nvrtc64_130_0.dll" : "libnvrtc.so.13"},
     {12, sdk::on_windows ? "nvrtc64_120_0.dll" : "libnvrtc.so.12"},
     {11, sdk::on_windows ? "nvrtc64_112_0.dll" : "libnvrtc.so.11.2"}}};

bool is_there(const fs::path& file) {
  std::error_code ignored;
  return fs::exists(file, ignored);
}

// Empty if none exists.
fs::path first_of(std::initializer_list<fs::path> files) {
  const auto* found = std::find_if(files.begin(), files.end(), is_there);
  return found != files.end() ? found->lexically_normal() : fs::path();
}

// Before CUDA 13, pip puts each part in a folder of its own, beside that of NVRTC. From 13 on,
// Windows has the libraries a level further down, as in bin/x64.
Toolkit toolkit_of(const fs::path& nvrtc, int major) {
  const fs::path libraries = fs::canonical(nvrtc).parent_path();
  const fs::path above = libraries.parent_path();
  const fs::path root = above.filename() == "bin" ? above.parent_path() : above;
  const fs::path header =
      first_of({root / "include" / half_header, root / "../cuda_runtime/include" / half_header,
                root == "/usr/lib" ? fs::path("/usr/include") / half_header : fs::path()});
  const std::string linker = sdk::on_windows ? fmt::format("nvJitLink_{}0_0.dll", major)
                                             : fmt::format("libnvJitLink.so.{}", major);
  return {major, nvrtc, header.parent_path(),
          first_of({libraries / linker, root / "../nvjitlink" / libraries.filename() / linker})};
}

std::vector<fs::path> library_directories() {
  std::vector<fs::path> directories;
  const auto add = [&](const char* variable, std::initializer_list<const char*> folders) {
    for (const fs::path& root : sdk::search_path(variable)) {
      for (const char* folder : folders) directories.push_back(root / folder);
    }
  };
  if (sdk::on_windows) {
    for (const char* variable : {"CUDA_HOME", "CUDA_PATH"})
      add(variable, {"bin/x64", "bin/x86_64", "bin"});
    add("PATH", {""});
    add("CONDA_PREFIX", {"Library/bin/x64", "Library/bin"});
    return directories;
  }
  for (const char* variable : {"CUDA_HOME", "CUDA_PATH"}) add(variable, {"lib64", "lib"});
  add("LD_LIBRARY_PATH", {""});
  add("CONDA_PREFIX", {"lib"});
  directories.insert(directories.end(),
                     {"/usr/local/cuda/lib64", "/opt/cuda/lib64", "/usr/lib/x86_64-linux-gnu",
                      "/usr/lib/aarch64-linux-gnu", "/usr/lib64"});
  return directories;
}

std::optional<Toolkit> find_among(std::span<const Release> wanted) {
  for (const fs::path& directory : library_directories()) {
    for (const auto& [major, file] : wanted) {
      if (is_there(directory / file)) return toolkit_of(directory / file, major);
    }
  }
  // The loader knows other places, but tells only by loading.
  for (const auto& [major, file] : wanted) {
    if (const auto library = sdk::Library::open_for_good(file)) {
      return toolkit_of(sdk::path_from(library->location()), major);
    }
  }
  return std::nullopt;
}

}  // namespace

Result<Toolkit> find_toolkit(int driver_version) {
  const auto* loadable = std::find_if(releases.begin(), releases.end(), [&](Release release) {
    return driver_version == 0 || release.major * 1000 <= driver_version;
  });
  if (auto found = find_among({loadable, releases.end()})) return *found;
  if (auto found = find_among({releases.begin(), loadable})) return *found;
  return sdk::fail(Status::not_found,
                   fmt::format("NVRTC ({}, {} or {}) is missing: install the CUDA Toolkit, or "
                               "set CUDA_HOME to where it is",
                               releases[0].file, releases[1].file, releases[2].file));
}

Result<std::string> fingerprint(const Toolkit& toolkit) {
  std::vector<fs::path> files{toolkit.nvrtc};
  if (!toolkit.linker.empty()) files.push_back(toolkit.linker);
  if (!toolkit.headers.empty()) {
    files.insert(files.end(), {toolkit.headers / half_header, toolkit.headers / "cuda_fp16.hpp"});
  }
  std::string text;
  for (const fs::path& file : files) {
    if (!is_there(file)) continue;
    KERNPORT_LET(line, sdk::fingerprint(file));
    text += line;
  }
  return text;
}

}  // namespace kernport::cuda

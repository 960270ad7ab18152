// Opens an optional library of a vendor, such as its BLAS, wherever it has been installed.
#pragma once

#include <kernport/sdk/files.hpp>
#include <kernport/sdk/library.hpp>
#include <kernport/sdk/process.hpp>

namespace kernport::vendor_library {

// The files to try: the bare name, which also finds a library that the process has loaded already,
// and then those that exist in `directories` and in conda's environment.
[[nodiscard]] inline std::vector<std::string> files_named(
    const std::string& name, std::vector<std::filesystem::path> directories = {}) {
  for (const std::filesystem::path& prefix : sdk::search_path("CONDA_PREFIX"))
    directories.push_back(prefix / (sdk::on_windows ? "Library/bin" : "lib"));
  std::vector<std::string> files = {name};
  for (const std::filesystem::path& directory : directories) {
    std::error_code ignored;
    if (exists(directory / name, ignored)) files.push_back(sdk::text_of(directory / name));
  }
  return files;
}

// Callers may go on without a library that is not found, but not without one that the user named.
[[nodiscard]] inline Failure unusable(const char* variable, const std::string& cause) {
  return sdk::fail(sdk::environment(variable).empty() ? Status::not_found : Status::bad_input,
                   cause);
}

// Opens the file that the variable names, or else the first of `files` that loads.
[[nodiscard]] inline Result<sdk::Library> open_first(const std::string& product,
                                                     const char* variable,
                                                     const std::vector<std::string>& files,
                                                     const std::string& remedy = "install it") {
  if (const std::string chosen = sdk::environment(variable); !chosen.empty()) {
    Result<sdk::Library> library = sdk::Library::open_for_good(chosen);
    if (library) return library;
    return unusable(variable, "cannot load " + product + " from the file that " + variable +
                                  " names: " + library.error().message);
  }
  std::string reason;
  for (const std::string& file : files) {
    Result<sdk::Library> library = sdk::Library::open_for_good(file);
    if (library) return library;
    // Why a file that is there does not load says more than that the loader knows of none.
    if (reason.empty() || file.find_first_of("/\\") != file.npos) reason = library.error().message;
  }
  return sdk::fail(Status::not_found, product + " is missing (" + reason + "): " + remedy +
                                          ", or set " + variable + " to its file");
}

}  // namespace kernport::vendor_library

// The steps of loading a binary that do not depend on its format.
#pragma once

#include <cfenv>
#include <kernport/sdk/library.hpp>

namespace kernport::cpu {

inline Failure refuse_binary(const std::string& why) {
  return sdk::fail(Status::bad_input, "the cpu backend cannot load a binary " + why);
}

inline Result<> check_within(std::string_view file, std::uint64_t offset, std::uint64_t size) {
  if (offset <= file.size() && size <= file.size() - offset) return {};
  return refuse_binary("that is truncated");
}

template <class Entry>
Result<std::vector<Entry>> read_table(std::string_view file, std::uint64_t offset,
                                      std::size_t count) {
  KERNPORT_TRY(check_within(file, offset, count * sizeof(Entry)));
  std::vector<Entry> table(count);
  file.copy(reinterpret_cast<char*>(table.data()), count * sizeof(Entry), offset);
  return table;
}

inline Result<sdk::Library> open_kernels(const std::string& path) {
  // A library built with -ffast-math turns denormals off in the thread that loads it.
  std::fenv_t environment;
  std::fegetenv(&environment);
  auto library = sdk::Library::open(path);
  std::fesetenv(&environment);
  if (library) return library;
  return sdk::fail(Status::bad_input, "cannot load compiled kernels: " + library.error().message);
}

}  // namespace kernport::cpu

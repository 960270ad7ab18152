// Fields in files, in C++. files.h gives the rules.
#pragma once

#include <kernport/files.h>

#include <kernport/simulation.hpp>
#include <string>
#include <vector>

namespace kernport {

// The extension of the path picks the format: .npy, .vti or .png, and for a record .npy or .csv.
struct Output {
  std::string field;
  std::string path;
};

namespace detail {

template <class Function>
[[nodiscard]] Result<> with_outputs(Function function, const Simulation& simulation,
                                    const std::vector<Output>& outputs) {
  std::vector<kernport_output> views;
  views.reserve(outputs.size());
  for (const auto& [field, path] : outputs) views.push_back({field.c_str(), path.c_str()});
  return check(function(simulation.get(), views.data(), static_cast<std::uint32_t>(views.size())));
}

}  // namespace detail

// The shape that a simulation needs in order to load this file into this field.
[[nodiscard]] inline Result<Shape> file_shape(const Program& program, const std::string& field,
                                              const std::string& path) {
  Shape shape(KERNPORT_MAX_RANK);
  KERNPORT_TRY(
      check(kernport_file_shape(program.get(), field.c_str(), path.c_str(), shape.data())));
  shape.resize(program.info().rank);
  return shape;
}

[[nodiscard]] inline Result<> load_file(const Simulation& simulation, const std::string& field,
                                        const std::string& path) {
  return check(kernport_file_load(simulation.get(), field.c_str(), path.c_str()));
}

// No file is replaced until all have been written.
[[nodiscard]] inline Result<> save_files(const Simulation& simulation,
                                         const std::vector<Output>& outputs) {
  return detail::with_outputs(kernport_files_save, simulation, outputs);
}

[[nodiscard]] inline Result<> save_file(const Simulation& simulation, const std::string& field,
                                        const std::string& path) {
  return save_files(simulation, {Output{field, path}});
}

// Finds what would stop save_files, before a long run.
[[nodiscard]] inline Result<> check_files(const Simulation& simulation,
                                          const std::vector<Output>& outputs) {
  return detail::with_outputs(kernport_files_check, simulation, outputs);
}

}  // namespace kernport

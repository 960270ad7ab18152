// The benchmarks behind `kernport bench`. Link `kernport_bench`.
#pragma once

#include <array>
#include <cstdint>
#include <cstdio>
#include <kernport/result.hpp>
#include <optional>
#include <string>
#include <vector>

namespace kernport::bench {

// What the stencils read beyond the edge. With `none` they cover the inner cells only.
enum class Boundary { periodic, constant, none };
inline constexpr std::array boundary_names = {"periodic", "constant", "none"};

struct Options {
  bool json = false;
  std::vector<std::string> only;       // rows whose names hold one of these; empty for all
  std::vector<std::int64_t> shape;     // only stencils of this rank run; empty for the device's
  std::vector<std::string> schedules;  // one row of each stencil for each; empty for the default
  // And for each of these.
  std::vector<Boundary> boundaries = {Boundary::periodic, Boundary::constant, Boundary::none};
  std::optional<double> tuning_seconds = {};  // for each workload's row; 0 for the tuner's default
  double sample_seconds = 0;  // of each timed call; 0 for 0.03 on a GPU and 0.1 elsewhere
};

// Measures the default device, and prints each row as it ends, in a table or a JSON document.
// A row that fails does not stop the others, but is an error in the end.
[[nodiscard]] Result<> run(const Options& options, std::FILE* out = stdout);

}  // namespace kernport::bench

// Prints rows as they come, as a table or as one JSON document.
#pragma once

#include <kernport/simulation.hpp>
#include <optional>

#include "bench/bench.hpp"
#include "bench/timing.hpp"

namespace kernport::bench {

struct Row {
  std::string name;
  const char* unit;
  Shape shape = {};           // empty where there is no grid
  std::string schedule = {};  // empty for the default
  std::optional<Boundary> boundary = {};
  Result<Figure> figure = Figure();
  std::optional<double> copy_share = {};  // of the copy's bandwidth
  std::optional<double> gain = {};        // over the same workload with plain steps
};

// Such as "64x64".
std::string format_shape(const Shape& shape);

class Report {
 public:
  // Prints the heading.
  Report(std::FILE* out, const Options& options, const Device& device);

  void add(const Row& row);
  // Ends the output. Fails if a row did, or if the output could not be written.
  [[nodiscard]] Result<> finish();

 private:
  void write(const std::string& text) const;

  std::FILE* out_;
  bool json_;
  int row_count_ = 0;
  std::vector<Row> failed_;
};

}  // namespace kernport::bench

// kernport bench. The benchmarks themselves are in tools/bench.
#include "bench/bench.hpp"

#include "commands.hpp"
#include "console.hpp"
#include "values.hpp"

namespace kernport::command {
namespace {

using kernport::bench::Boundary;
using kernport::bench::boundary_names;

Result<Boundary> parse_boundary(const std::string& text) {
  for (std::size_t at = 0; at < boundary_names.size(); ++at)
    if (text == boundary_names[at]) return static_cast<Boundary>(at);
  return refuse("--boundary takes periodic, constant or none, not '{}'", text);
}

}  // namespace

Result<> bench(const BenchFlags& flags) {
  KERNPORT_LET(shape, flags.shape ? parse_shape(*flags.shape) : Shape());
  kernport::bench::Options options{
      .json = flags.json, .only = flags.only, .shape = shape, .schedules = flags.schedules};
  if (flags.tune) {
    KERNPORT_LET(budget, parse_budget(*flags.tune));
    options.tuning_seconds = budget;
  }
  if (!flags.boundaries.empty()) options.boundaries.clear();
  for (const std::string& text : flags.boundaries) {
    KERNPORT_LET(boundary, parse_boundary(text));
    options.boundaries.push_back(boundary);
  }
  KERNPORT_TRY(kernport::bench::run(options));
  return print("");
}

}  // namespace kernport::command

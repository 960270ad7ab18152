#include "conformance/conformance.hpp"

#include <exception>

#include "conformance/bench.hpp"
#include "conformance/report.hpp"

namespace kernport::conformance {
namespace {

// From the ground up: the first failure is the likeliest cause of the others.
Checks checks_named(std::string_view part) {
  Checks chosen;
  for (const auto group :
       {device_checks, memory_checks, module_checks, launch_checks, queue_checks, graph_checks,
        image_checks, interop_checks, arithmetic_checks, subgroup_checks, stencil_checks})
    for (const Check& check : group())
      if (std::string_view(check.name).find(part) != std::string_view::npos)
        chosen.push_back(check);
  return chosen;
}

Verdict judge(const Check& check, Bench& bench) {
  Verdict verdict;
  try {
    if (check.capability != nullptr && !bench.device.supports(check.capability))
      skip("the device lacks {}", check.capability);
    bench.queue = must(bench.device.queue());
    check.run(bench);
    must(bench.queue.finish());
  } catch (const Verdict& early) {
    verdict = early;
  } catch (const std::exception& thrown) {
    verdict = {Outcome::failed, thrown.what()};
  }
  bench.queue = {};
  return verdict;
}

}  // namespace

Result<Tally> run(const Options& options, std::FILE* out) {
  const Checks checks = checks_named(options.only);
  if (checks.empty())
    return Failure(
        Error{Status::bad_input, fmt::format("no check has '{}' in its name", options.only)});
  KERNPORT_LET(device, options.device ? options.device : Device::open());

  Bench bench(device);
  Report report(out, options.json);
  report.open(device);
  for (const Check& check : checks) {
    report.begin(check);
    report.end(judge(check, bench));
  }
  return report.close();
}

}  // namespace kernport::conformance

// Chooses the rows, and turns their times into figures.
#include "bench/bench.hpp"

#include <limits>

#include "bench/acoustic.hpp"
#include "bench/fused.hpp"
#include "bench/overheads.hpp"
#include "bench/report.hpp"
#include "bench/stencil.hpp"
#include "bench/timing.hpp"
#include "bench/transpose.hpp"
#include "support/fail.hpp"
#include "support/text.hpp"

namespace kernport::bench {
namespace {

// A row before it is measured.
struct Case {
  Row row;
  std::function<Result<Figure>()> measure;
  double bytes_per_unit = 0;  // turns its value into GB/s, if it is bound by memory
};

// So many that their bytes can still be counted.
Result<std::int64_t> count_cells(const Shape& shape) {
  std::int64_t cells = 1;
  for (const std::int64_t extent : shape) {
    if (extent < 1 || extent > std::numeric_limits<std::int64_t>::max() / 16 / cells)
      return refuse("the shape {} is empty or too large", format_shape(shape));
    cells *= extent;
  }
  return cells;
}

Result<Figure> times(double factor, const Result<double>& value) {
  if (!value) return Failure(value.error());
  return Figure{factor * *value};
}

Result<Figure> gigabytes_a_second(std::int64_t bytes, const Result<double>& seconds) {
  if (!seconds) return Failure(seconds.error());
  return Figure{static_cast<double>(bytes) / *seconds / 1e9};
}

// It moves an array the size of an f64 field, and counts the bytes read and the bytes written.
Case copy_case(const Rig& rig, std::int64_t cells) {
  const std::int64_t bytes = 8 * cells;
  return {{"copy", "GB/s"},
          [=] { return gigabytes_a_second(2 * bytes, copy_seconds(rig, bytes)); }};
}

std::vector<std::string> schedules_of(const Options& options) {
  return options.schedules.empty() ? std::vector<std::string>(1) : options.schedules;
}

Shape shape_for(const Rig& rig, const Options& options, const Workload& workload) {
  return options.shape.empty() ? standard_shape(workload.rank, is_gpu(rig.device)) : options.shape;
}

// Each fused row follows its plain one.
void add_workloads(std::vector<Case>& cases, const Rig& rig, const Options& options,
                   const std::vector<Workload>& all) {
  for (const Workload& workload : all) {
    const Shape shape = shape_for(rig, options, workload);
    if (shape.size() != workload.rank) continue;
    for (const std::string& schedule : schedules_of(options)) {
      const auto row = [&](const char* suffix) {
        return Row{workload.name + suffix, "GLUP/s", shape, schedule, workload.boundary};
      };
      cases.push_back({row("-plain"), [=] { return plain_rate(rig, workload, shape, schedule); },
                       workload.is_stencil() ? 2.0 * kernport_type_size(workload.type) : 0});
      cases.push_back({row("-fused"), [=] { return fused_rate(rig, workload, shape, schedule); }});
    }
  }
}

// It names its group, so no schedule changes it.
void add_transpose(std::vector<Case>& cases, const Rig& rig, const Options& options) {
  const Workload workload = transpose_example();
  const Shape shape = shape_for(rig, options, workload);
  if (shape.size() != workload.rank) return;
  cases.push_back({{workload.name, "GLUP/s", shape},
                   [=] { return transpose_rate(rig, workload, shape); },
                   2 * sizeof(float)});
}

// A step reads four fields and writes one.
void add_acoustic(std::vector<Case>& cases, const Rig& rig, const Options& options) {
  const Workload workload = acoustic_example();
  const Shape shape = shape_for(rig, options, workload);
  if (shape.size() != workload.rank) return;
  for (const std::string& schedule : schedules_of(options))
    cases.push_back({{workload.name, "GLUP/s", shape, schedule},
                     [=] { return acoustic_rate(rig, workload, shape, schedule); },
                     5 * sizeof(float)});
}

std::optional<double> gain_over(const Row& plain, const Row& fused) {
  const bool is_twin = plain.name.ends_with("-plain") && fused.name.ends_with("-fused") &&
                       plain.name.starts_with(fused.name.substr(0, fused.name.rfind('-'))) &&
                       plain.boundary == fused.boundary && plain.schedule == fused.schedule;
  if (!is_twin || !plain.figure || !fused.figure) return {};
  return fused.figure->value / plain.figure->value;
}

void add_overheads(std::vector<Case>& cases, const Rig& rig, std::int64_t sum_cells) {
  const std::vector<Workload> all = workloads(Boundary::periodic);
  const Workload typical = *std::find_if(
      all.begin(), all.end(), [](const Workload& each) { return each.name == "3d7pt-f32"; });
  cases.push_back({{"sum", "GB/s", {sum_cells}},
                   [=] { return gigabytes_a_second(4 * sum_cells, sum_seconds(rig, sum_cells)); },
                   1});
  cases.push_back({{"launch", "µs"}, [=] { return times(1e6, launch_seconds(rig)); }});
  cases.push_back({{"pool", "µs"}, [=] { return times(1e6, pool_seconds(rig)); }});
  cases.push_back(
      {{"generator", "ms"}, [=] { return times(1e3, generator_seconds(rig, typical)); }});
  cases.push_back(
      {{"first-launch", "ms"}, [=] { return times(1e3, first_launch_seconds(rig, typical)); }});
}

Result<> keep_only(std::vector<Case>& cases, const std::vector<std::string>& wanted) {
  if (wanted.empty()) return {};
  std::vector<std::string> names;
  for (const Case& each : cases)
    if (std::count(names.begin(), names.end(), each.row.name) == 0) names.push_back(each.row.name);
  const auto holds = [](const std::string& name, const std::string& part) {
    return name.find(part) != std::string::npos;
  };
  for (const std::string& part : wanted)
    if (std::none_of(names.begin(), names.end(), [&](auto& name) { return holds(name, part); }))
      return refuse("no row has '{}' in its name; there are {}", part, joined(names, ", "));

  const auto unwanted = [&](const Case& each) {
    return std::none_of(wanted.begin(), wanted.end(),
                        [&](auto& part) { return holds(each.row.name, part); });
  };
  // The copy comes first, and stays for the rows that are compared with it.
  const bool copy_is_needed = std::any_of(cases.begin(), cases.end(), [&](const Case& each) {
    return each.bytes_per_unit != 0 && !unwanted(each);
  });
  cases.erase(std::remove_if(cases.begin() + copy_is_needed, cases.end(), unwanted), cases.end());
  return {};
}

Result<std::vector<Case>> choose_cases(const Rig& rig, const Options& options) {
  const bool standard = options.shape.empty();
  const bool gpu = is_gpu(rig.device);
  KERNPORT_LET(cells, count_cells(standard ? standard_shape(3, gpu) : options.shape));
  std::vector<Case> cases = {copy_case(rig, cells)};
  for (const Boundary boundary : options.boundaries)
    add_workloads(cases, rig, options, workloads(boundary));
  add_workloads(cases, rig, options, examples());
  add_transpose(cases, rig, options);
  add_acoustic(cases, rig, options);
  add_overheads(cases, rig, standard ? 1 << (gpu ? 28 : 26) : cells);
  KERNPORT_TRY(keep_only(cases, options.only));
  return cases;
}

}  // namespace

Result<> run(const Options& options, std::FILE* out) {
  KERNPORT_LET(device, Device::open());
  const double standard_seconds = is_gpu(device) ? 0.03 : 0.1;
  const Rig rig = {device, options.sample_seconds > 0 ? options.sample_seconds : standard_seconds,
                   options.tuning_seconds};
  KERNPORT_LET(cases, choose_cases(rig, options));
  Report report(out, options, device);
  std::optional<double> copy_rate;
  const Row* previous = nullptr;
  for (auto& [row, measure, bytes_per_unit] : cases) {
    row.figure = measure();
    if (row.figure && row.name == "copy") copy_rate = row.figure->value;
    if (row.figure && copy_rate && bytes_per_unit != 0)
      row.copy_share = row.figure->value * bytes_per_unit / *copy_rate;
    if (previous != nullptr) row.gain = gain_over(*previous, row);
    report.add(row);
    previous = &row;
  }
  return report.finish();
}

}  // namespace kernport::bench

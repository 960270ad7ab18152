// What the tuner has found, kept as notes in the cache.
#pragma once

#include "codegen/fuse/sweep.hpp"
#include "grid/site/site.hpp"

namespace kernport::grid {

struct Winner {
  codegen::ScheduleRequest schedule;  // with every part named
  double gain = 1;    // of a kernel over its default schedule; of a sweep over plain steps
  double budget = 0;  // of the search, in seconds
};

// A schedule's text as a request that leaves no part to be chosen.
[[nodiscard]] Result<codegen::ScheduleRequest> spelled_out(std::string_view schedule);

// All that may share one winner: the same operations whatever their names, the same parts named by
// the user, similar shapes and arrays, and one kind of device.
class Contest {
 public:
  static Contest of_kernel(const codegen::Task& task, const Site& site);
  static Contest of_sweep(const codegen::FusedTask& task, const Site& site);

  std::optional<Winner> recall() const;
  [[nodiscard]] Result<> remember(const std::string& schedule, double gain, double budget) const;

 private:
  Contest(const Site& site, std::string_view subject, std::uint64_t digest);

  Device device_;
  std::string key_;
  std::string name_;  // for the cache's listing
};

struct KernelRequest {
  codegen::ScheduleParts parts;     // the winner's, or else the user's
  std::optional<double> gain = {};  // if it is tuned
};

// The tuner's arrays hold noise, have no halo, and may be cut short. That would say nothing of a
// kernel whose indices, branches or loops follow its data, or that meets other grids.
bool can_be_tuned(const codegen::Kernel& kernel, const codegen::Footprint& footprint);

KernelRequest request_of_kernel(const codegen::Task& task, const Site& site);

}  // namespace kernport::grid

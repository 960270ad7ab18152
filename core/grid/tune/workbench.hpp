// The tuner's own arrays, like the simulation's but full of noise, and its clock.
#pragma once

#include <functional>

#include "grid/kernels/fields.hpp"

namespace kernport::grid {

// A schedule that has been compiled for a workbench.
struct Runner {
  std::function<Result<>()> enqueue;
  int steps = 1;  // that one call advances
};

class Workbench {
 public:
  // With an array for each of these holders of `like`. Its grid is cut along axis 0 if memory is
  // short, or if a step of the whole would take longer than `step_seconds`.
  [[nodiscard]] static Result<std::unique_ptr<Workbench>> create(const codegen::Program& program,
                                                                 const Site& site,
                                                                 const Fields& like,
                                                                 std::span<const int> holders,
                                                                 double step_seconds);

  const Site& site() const { return site_; }
  Fields& fields() { return fields_; }
  // As they were at first, before any sweep swapped them. Any thread may read these.
  Executor::Arrays arrays() const { return arrays_; }
  bool is_cut() const { return is_cut_; }

  // The least time of a step in a few samples, or in fewer if it is above `hopeless`.
  [[nodiscard]] Result<double> time(const Runner& runner, double hopeless);

 private:
  Workbench(const codegen::Program& program, Site site, bool is_cut)
      : program_(program), site_(std::move(site)), fields_(program, site_), is_cut_(is_cut) {}

  [[nodiscard]] Result<> allocate(const Fields& like, std::span<const int> holders);
  [[nodiscard]] Result<> scramble();
  [[nodiscard]] Result<double> sample(const Runner& runner, std::uint64_t calls);

  const codegen::Program& program_;
  Site site_;
  Fields fields_;
  std::vector<const Array*> arrays_;
  bool is_cut_;
  std::uint64_t steps_run_ = 0;  // since the arrays were scrambled
};

}  // namespace kernport::grid

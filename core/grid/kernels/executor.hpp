// Runs the kernels of one program on arrays: plans them, compiles them and keeps them bound.
#pragma once

#include <list>
#include <map>

#include "grid/kernels/ahead_of_time.hpp"
#include "grid/kernels/launch.hpp"
#include "grid/kernels/totals.hpp"
#include "grid/site/site.hpp"

namespace kernport::grid {

int count_calls(const codegen::Block& block, int kernel);

// The cells that a kernel runs on. None: those that it covers.
using Region = std::optional<codegen::Box>;

// `arrays` is by field. Those that have no memory yet count as our own.
[[nodiscard]] Result<codegen::Geometry> geometry_of(const codegen::Program& program, int kernel,
                                                    const codegen::Footprint& footprint,
                                                    const Site& site,
                                                    std::span<const Array* const> arrays,
                                                    const Region& region = {});

class Executor {
 public:
  // By field. Those that the kernel does not touch may be null.
  using Arrays = std::span<const Array* const>;

  Executor(const codegen::Program& program, const Site& site);

  const codegen::Footprint& footprint(int kernel) const { return kernels_[kernel].footprint; }

  // Checks the kernel against these arrays and generates its code. All that has been prepared is
  // compiled as one module, when the first of it is needed or on `compile`.
  [[nodiscard]] Result<> prepare(int kernel, Arrays arrays, const Region& region = {});
  [[nodiscard]] Result<> compile();
  [[nodiscard]] Result<> enqueue(int kernel, Arrays arrays, const Scalars& scalars,
                                 const Region& region = {});
  // As `prepare`, but the launches are the caller's to keep. They last as long as the executor.
  [[nodiscard]] Result<std::vector<Launch>> bind(int kernel, Arrays arrays,
                                                 const Region& region = {});
  // Arrays are known by their addresses, so this must follow any change to one.
  void forget_arrays();
  // Must follow tuning.
  void forget_schedules();
  // Whether any kernel that it has compiled does.
  bool spills() const { return spills_; }

  // Empty until a kernel that depends on the iteration is prepared.
  const Buffer& clock() const { return clock_; }
  Totals& totals() { return totals_; }

 private:
  // The sweep, then any gather.
  using Code = std::pair<const codegen::Plan, std::list<Entry>>;

  struct Binding {
    std::vector<const Array*> arrays;  // one for each field of the footprint
    Region region;
    std::vector<Launch> launches;
  };

  struct KernelState {
    codegen::Footprint footprint;
    std::map<codegen::Plan, std::list<Entry>> code;
    std::list<Binding> bindings;
    std::map<codegen::Schedule, codegen::ScheduleParts> requests;  // by the untuned schedule
  };

  [[nodiscard]] Result<Binding*> find_binding(int kernel, Arrays arrays, const Region& region);
  codegen::Schedule find_schedule(int kernel, const codegen::Task& task);
  [[nodiscard]] Result<const Code*> find_code(int kernel, const codegen::Task& task);
  [[nodiscard]] Result<> allocate_scratch(int kernel);

  const codegen::Program& program_;
  const Site& site_;
  std::vector<KernelState> kernels_;
  std::vector<codegen::Function> pending_functions_;
  std::vector<Entry*> pending_entries_;
  std::optional<Prebuilt> prebuilt_;
  Totals totals_;
  Buffer clock_;
  bool spills_ = false;
};

}  // namespace kernport::grid

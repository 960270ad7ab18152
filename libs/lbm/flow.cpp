// A flow is a simulation, and the rules for running it. All that changes is in the simulation.
#include <algorithm>
#include <atomic>
#include <kernport/lbm.hpp>
#include <limits>

#include "lbm/problem.hpp"
#include "lbm/program.hpp"
#include "lbm/rim.hpp"
#include "shared/abi.hpp"

using namespace kernport;
using libs::guard;
using libs::refuse;
using libs::require;

struct kernport_lbm_flow {
  // A look costs a wait for the device and a read of one population. In f16 a cell that has
  // diverged can count 1024 steps.
  static constexpr std::uint64_t steps_between_looks = 256;

  Simulation simulation;
  std::string text;
  lbm::Lattice lattice;
  lbm::Listed listed;
  std::vector<lbm::Parameter> parameters;
  std::atomic<std::size_t> references = 1;

  Result<> prepare() const {
    KERNPORT_LET(is_prepared, simulation.get("is_prepared"));
    if (is_prepared != 0) return {};
    KERNPORT_TRY(simulation.call("mark"));
    if (listed.any()) {
      KERNPORT_LET(rim, lbm::find_rim(simulation, facts_of(lattice), listed));
      KERNPORT_TRY(lbm::write_rim(simulation, std::move(rim)));
    }
    KERNPORT_TRY(simulation.advance(0));
    KERNPORT_TRY(simulation.call("watch"));
    return simulation.set("is_prepared", 1);
  }

  Result<> check_parameters() const {
    for (const lbm::Parameter& parameter : parameters) {
      KERNPORT_LET(value, simulation.get(parameter.name));
      KERNPORT_TRY(lbm::check({parameter.name, value, parameter.may_be_zero}));
    }
    return {};
  }

  Result<> check_last_look() const {
    KERNPORT_LET(steps, simulation.get("steps_diverged"));
    if (steps < 0) return {};
    const auto now = static_cast<double>(simulation.iteration());
    return Failure(Error{
        Status::not_a_number,
        steps < now ? fmt::format("the flow diverged at step {:.0f}: lower its speed, raise its "
                                  "viscosity, or give it more cells",
                                  now - steps)
                    : "the flow diverged at step 0: its initial velocity or pressure is too large, "
                      "or not a number"});
  }

  Result<> advance(std::uint64_t steps) const {
    KERNPORT_TRY(check_parameters());
    KERNPORT_TRY(prepare());
    KERNPORT_TRY(check_last_look());
    while (steps > 0) {
      const std::uint64_t stretch = std::min(steps, steps_between_looks);
      KERNPORT_TRY(simulation.advance(stretch));
      KERNPORT_TRY(simulation.call("watch"));
      KERNPORT_TRY(check_last_look());
      steps -= stretch;
    }
    return {};
  }

  Result<> weigh(std::uint32_t boundary, double* out_force) const {
    if (boundary < 1 || boundary > lbm::most_boundaries)
      return refuse("boundaries are numbered from 1 to {}, so there is no boundary {}",
                    lbm::most_boundaries, boundary);
    KERNPORT_TRY(advance(0));
    KERNPORT_TRY(simulation.set("weighed", boundary));
    KERNPORT_TRY(simulation.call(listed[boundary] ? "weigh_rim" : "weigh_grid"));
    for (std::size_t axis = 0; axis < facts_of(lattice).rank; ++axis) {
      KERNPORT_LET(component, simulation.get(fmt::format("force_{}", axis)));
      out_force[axis] = component;
    }
    return {};
  }
};

kernport_status kernport_lbm_flow_create(const kernport_lbm_problem* problem, const int64_t* shape,
                                         uint32_t rank, const kernport_simulation_options* options,
                                         kernport_lbm_flow** out_flow) {
  return guard([&]() -> Result<> {
    KERNPORT_TRY(require(problem, "problem"));
    KERNPORT_TRY(require(out_flow, "out_flow"));
    KERNPORT_LET(checked, lbm::read_problem(problem, rank));
    KERNPORT_LET(program, lbm::write_program(checked));
    KERNPORT_LET(simulation,
                 detail::create<Simulation>(kernport_simulation_create, program.parsed.get(), shape,
                                            rank, options));
    constexpr std::int64_t longest = std::numeric_limits<std::int32_t>::max();
    if (std::ranges::max(simulation.shape()) > longest)
      return refuse("an axis of a flow has at most {} cells", longest);
    KERNPORT_TRY(lbm::write_rim(simulation, {}));

    lbm::Listed listed;
    for (std::size_t at = 0; at < checked.boundaries.size(); ++at)
      listed[at + 1] = is_listed(checked.boundaries[at]);
    *out_flow = new kernport_lbm_flow{simulation, std::move(program.text), checked.lattice, listed,
                                      parameters_of(checked)};
    return {};
  });
}

void kernport_lbm_flow_retain(kernport_lbm_flow* flow) {
  if (flow != nullptr) ++flow->references;
}

void kernport_lbm_flow_release(kernport_lbm_flow* flow) {
  if (flow != nullptr && --flow->references == 0) delete flow;
}

kernport_status kernport_lbm_flow_describe(kernport_lbm_flow* flow,
                                           kernport_lbm_flow_info* out_info) {
  return guard([&]() -> Result<> {
    KERNPORT_TRY(require(flow, "flow"));
    KERNPORT_TRY(require(out_info, "out_info"));
    return libs::fill_struct(out_info, {0, flow->simulation.get(), flow->text.c_str()});
  });
}

kernport_status kernport_lbm_flow_run(kernport_lbm_flow* flow, uint64_t steps) {
  return guard([&]() -> Result<> {
    KERNPORT_TRY(require(flow, "flow"));
    KERNPORT_TRY(flow->advance(steps));
    return flow->simulation.call("observe");
  });
}

kernport_status kernport_lbm_flow_advance(kernport_lbm_flow* flow, uint64_t steps) {
  return guard([&]() -> Result<> {
    KERNPORT_TRY(require(flow, "flow"));
    return flow->advance(steps);
  });
}

kernport_status kernport_lbm_flow_force(kernport_lbm_flow* flow, uint32_t boundary,
                                        double* out_force) {
  return guard([&]() -> Result<> {
    KERNPORT_TRY(require(flow, "flow"));
    KERNPORT_TRY(require(out_force, "out_force"));
    return flow->weigh(boundary, out_force);
  });
}

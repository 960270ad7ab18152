// Lattice Boltzmann flows in C++. lbm.h gives the rules.
#pragma once

#include <kernport/lbm.h>

#include <cstdint>
#include <kernport/simulation.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace kernport::lbm {

enum class Lattice : kernport_lbm_lattice {
  usual = KERNPORT_LBM_USUAL_LATTICE,  // D2Q9 for two axes, and D3Q19 for three
  d2q9 = KERNPORT_LBM_D2Q9,
  d3q19 = KERNPORT_LBM_D3Q19,
  d3q27 = KERNPORT_LBM_D3Q27,
};

enum class Collision : kernport_lbm_collision {
  srt = KERNPORT_LBM_SRT,
  trt = KERNPORT_LBM_TRT,
  regularised = KERNPORT_LBM_REGULARISED,
};

enum class Storage : kernport_type {
  f32 = KERNPORT_F32,
  f64 = KERNPORT_F64,
  f16 = KERNPORT_F16,
};

// Each member is an expression of the position `x`, and the last two of the time `t` too.
struct Boundary {
  std::string where = {};     // true in its cells. Empty: where `distance` is at most 0, or none
  std::string distance = {};  // from its surface, positive in the fluid
  std::string velocity = {};  // of a moving wall or an inflow
  std::string pressure = {};  // of an outflow
};

struct Problem {
  Lattice lattice = Lattice::usual;
  Collision collision = Collision::srt;
  Storage storage = Storage::f32;
  double viscosity = 0;
  double smagorinsky = 0;
  std::string declarations = {};  // kernel text for the expressions to use, and your own kernels
  std::string body_force = {};
  std::string initial_velocity = {};
  std::string initial_pressure = {};
  std::vector<Boundary> boundaries = {};  // numbered from 1
};

class Flow
    : public Handle<Flow, kernport_lbm_flow, kernport_lbm_flow_retain, kernport_lbm_flow_release> {
 public:
  [[nodiscard]] static Result<Flow> create(const Problem& problem, const Shape& shape,
                                           const SimulationOptions& options = {}) {
    bool holds_nul = false;
    const auto c_text = [&](const std::string& text) {
      holds_nul |= text.find('\0') != std::string::npos;
      return text.c_str();
    };
    std::vector<kernport_lbm_boundary> boundaries;
    boundaries.reserve(problem.boundaries.size());
    for (const Boundary& each : problem.boundaries)
      boundaries.push_back({sizeof(kernport_lbm_boundary), c_text(each.where),
                            c_text(each.distance), c_text(each.velocity), c_text(each.pressure)});
    const kernport_lbm_problem c_problem = {sizeof c_problem,
                                            static_cast<kernport_lbm_lattice>(problem.lattice),
                                            static_cast<kernport_lbm_collision>(problem.collision),
                                            static_cast<kernport_type>(problem.storage),
                                            problem.viscosity,
                                            problem.smagorinsky,
                                            c_text(problem.declarations),
                                            c_text(problem.body_force),
                                            c_text(problem.initial_velocity),
                                            c_text(problem.initial_pressure),
                                            boundaries.data(),
                                            detail::count(boundaries),
                                            0};
    if (holds_nul) return Failure(Error{Status::bad_input, "the problem's text holds a NUL byte"});
    const kernport_simulation_options c_options = detail::c_options_of(options);
    return detail::create<Flow>(kernport_lbm_flow_create, &c_problem, shape.data(),
                                detail::count(shape), &c_options);
  }

  // For all but taking steps: the mask, the results, parameters, files and checkpoints.
  [[nodiscard]] Simulation simulation() const { return Simulation::share(info().simulation); }
  // The simulation's program.
  [[nodiscard]] std::string text() const { return *this ? info().text : ""; }

  // Takes the steps, and fills the fields `pressure` and `velocity`. A flow that diverges is
  // Status::not_a_number.
  [[nodiscard]] Result<> run(std::uint64_t steps) const {
    return check(kernport_lbm_flow_run(get(), steps));
  }
  // The same without the two fields.
  [[nodiscard]] Result<> advance(std::uint64_t steps) const {
    return check(kernport_lbm_flow_advance(get(), steps));
  }

  // On the cells that have this number in the mask, with one value for each axis.
  [[nodiscard]] Result<std::vector<double>> force(std::uint32_t boundary) const {
    std::vector<double> components(KERNPORT_MAX_RANK);
    KERNPORT_TRY(check(kernport_lbm_flow_force(get(), boundary, components.data())));
    components.resize(simulation().info().rank);
    return components;
  }

 private:
  [[nodiscard]] kernport_lbm_flow_info info() const {
    return detail::info_of<kernport_lbm_flow_info>(kernport_lbm_flow_describe, get());
  }
};

}  // namespace kernport::lbm

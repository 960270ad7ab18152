#include "lbm/problem.hpp"

#include <cmath>

#include "lbm/callers_text.hpp"
#include "lbm/lattices.hpp"
#include "shared/abi.hpp"

namespace kernport::lbm {
namespace {

using libs::refuse;

std::string text_or_none(const char* text) { return text == nullptr ? "" : plain_text(text); }

Result<Lattice> choose_lattice(kernport_lbm_lattice asked, std::size_t rank) {
  if (rank != 2 && rank != 3) return refuse("a flow has 2 or 3 axes, and the shape has {}", rank);
  if (asked == KERNPORT_LBM_USUAL_LATTICE) return rank == 2 ? Lattice::d2q9 : Lattice::d3q19;
  if (asked > KERNPORT_LBM_D3Q27) return refuse("there is no lattice numbered {}", asked);
  const LatticeFacts& facts = facts_of(Lattice{asked});
  if (facts.rank != rank)
    return refuse("{} has {} axes, and the shape has {}", facts.name, facts.rank, rank);
  return Lattice{asked};
}

Result<std::vector<Boundary>> read_boundaries(const kernport_lbm_problem& problem) {
  if (problem.boundary_count > most_boundaries)
    return refuse("a flow has at most {} boundaries, and this one has {}", most_boundaries,
                  problem.boundary_count);
  if (problem.boundary_count > 0) KERNPORT_TRY(libs::require(problem.boundaries, "boundaries"));

  std::vector<Boundary> boundaries;
  const auto* next = reinterpret_cast<const std::byte*>(problem.boundaries);
  for (std::uint32_t number = 1; number <= problem.boundary_count; ++number) {
    KERNPORT_LET(given, libs::read_struct(reinterpret_cast<const kernport_lbm_boundary*>(next)));
    if (given.struct_size != problem.boundaries->struct_size)
      return refuse("boundary {} has another struct_size than boundary 1", number);
    next += given.struct_size;
    Boundary boundary = {text_or_none(given.where), text_or_none(given.distance),
                         text_or_none(given.velocity), text_or_none(given.pressure)};
    if (!boundary.pressure.empty() && !(boundary.velocity.empty() && boundary.distance.empty()))
      return refuse("boundary {} has a pressure, so it cannot have a velocity or a distance",
                    number);
    boundaries.push_back(std::move(boundary));
  }
  return boundaries;
}

}  // namespace

std::vector<Parameter> parameters_of(const Problem& problem) {
  std::vector<Parameter> parameters = {{"viscosity", problem.viscosity}};
  if (problem.smagorinsky != 0) parameters.push_back({"smagorinsky", problem.smagorinsky, true});
  if (problem.collision == Collision::trt) parameters.push_back({"magic", 3.0 / 16});
  return parameters;
}

Result<> check(const Parameter& parameter) {
  const auto [name, value, may_be_zero] = parameter;
  if (std::isfinite(value) && (may_be_zero ? value >= 0 : value > 0)) return {};
  return refuse("'{}' must be a number {} 0, and it is {}", name,
                may_be_zero ? "of at least" : "above", value);
}

Result<Problem> read_problem(const kernport_lbm_problem* theirs, std::size_t rank) {
  KERNPORT_LET(given, libs::read_struct(theirs, offsetof(kernport_lbm_problem, reserved)));
  KERNPORT_LET(lattice, choose_lattice(given.lattice, rank));
  if (given.collision > KERNPORT_LBM_REGULARISED)
    return refuse("there is no collision numbered {}", given.collision);
  const Storage storage = given.storage == 0 ? Storage::f32 : Storage{given.storage};
  if (storage != Storage::f32 && storage != Storage::f64 && storage != Storage::f16)
    return refuse("there is no storage of the type {}: it is f32, f64 or f16", given.storage);
  KERNPORT_LET(boundaries, read_boundaries(given));
  Problem problem{lattice,
                  Collision{given.collision},
                  storage,
                  given.viscosity,
                  given.smagorinsky,
                  text_or_none(given.declarations),
                  text_or_none(given.body_force),
                  text_or_none(given.initial_velocity),
                  text_or_none(given.initial_pressure),
                  std::move(boundaries)};
  for (const Parameter& parameter : parameters_of(problem)) KERNPORT_TRY(check(parameter));
  return problem;
}

}  // namespace kernport::lbm

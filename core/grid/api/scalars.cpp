// kernport/simulation.h: parameters, states and reductions, by name.
#include "grid/simulation/simulation.hpp"
#include "support/abi.hpp"

using namespace kernport;

namespace {

Result<kernport_scalar> find_scalar(kernport_simulation* simulation, const char* name) {
  KERNPORT_REQUIRE(simulation, name);
  const codegen::Program& ir = simulation->program().ir;
  if (const auto at = grid::position_of(ir.parameters, name)) return simulation->scalars().get(*at);
  const auto totals = grid::named_totals(ir);
  if (const auto at = grid::position_of(totals, name)) return simulation->total(*at);
  return grid::refuse_name(totals_where(ir, codegen::is_state).empty()
                               ? "parameter or reduction"
                               : "parameter, state or reduction",
                           name, ir.parameters, totals);
}

}  // namespace

kernport_status kernport_simulation_set(kernport_simulation* simulation, const char* parameter,
                                        double value) {
  const kernport_scalar scalar{KERNPORT_F64, {value}};
  return kernport_simulation_set_scalar(simulation, parameter, &scalar);
}

kernport_status kernport_simulation_set_scalar(kernport_simulation* simulation,
                                               const char* parameter,
                                               const kernport_scalar* value) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(simulation, parameter, value);
    const codegen::Program& ir = simulation->program().ir;
    if (const auto at = grid::position_of(ir.parameters, parameter))
      return simulation->set(*at, *value);
    const auto states = totals_where(ir, codegen::is_state);
    if (grid::position_of(states, parameter))
      return simulation->set_state(*grid::position_of(ir.totals, parameter), *value);
    return grid::refuse_name(states.empty() ? "parameter" : "parameter or state", parameter,
                             ir.parameters, states);
  });
}

kernport_status kernport_simulation_get(kernport_simulation* simulation, const char* name,
                                        double* out_value) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(out_value);
    KERNPORT_LET(scalar, find_scalar(simulation, name));
    *out_value = grid::to_double(scalar);
    return {};
  });
}

kernport_status kernport_simulation_get_scalar(kernport_simulation* simulation, const char* name,
                                               kernport_scalar* out_value) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(out_value);
    KERNPORT_LET(scalar, find_scalar(simulation, name));
    *out_value = scalar;
    return {};
  });
}

// Reaches each awkward name through the typed header, and prints what it finds.
#include <cerrno>
#include <cstdio>
#include <iostream>

#include "2 it's.kern.hpp"

using Awkward = my::own::v2_it_s::Simulation;

template <class Field, class T>
concept Takes = requires(Field field, std::vector<T> cells) {
  field.write(cells);
};

static_assert(Takes<decltype(Awkward::fields.fields), float>);
static_assert(!Takes<decltype(Awkward::fields.fields), double>);
static_assert(Takes<decltype(Awkward::fields.half), kernport::Float16>);
static_assert(Takes<decltype(Awkward::fields._x_), std::uint16_t>);
static_assert(!Takes<decltype(Awkward::fields.v_X), std::int16_t>);

// The header has left the macro as it was.
static_assert(BUFSIZ > 0);
#undef BUFSIZ

kernport::Result<> show() {
  KERNPORT_LET(sim, my::own::v2_it_s::load({3}));
  KERNPORT_TRY(sim.parameters.int_.set((std::int64_t{1} << 60) + 2));
  KERNPORT_TRY(sim.parameters.BUFSIZ.set(5));
  KERNPORT_TRY(sim.kernels.delete_());
  KERNPORT_TRY(sim.kernels.Simulation());

  const auto& all = sim.fields;
  for (const auto& field : {all.class_2, all.class_, all.errno_, all.ρ, all.u1D465, all.std}) {
    KERNPORT_LET(cells, field.read());
    std::cout << field.name() << '=' << cells.back() << ' ';
  }
  KERNPORT_LET(largest, sim.reductions.run.get());
  std::cout << largest;

  KERNPORT_TRY(sim.arrays.new_.reshape({2, 2}));
  KERNPORT_LET(queue, sim.device().queue());
  KERNPORT_LET(mine, kernport::Array::zeros(queue, KERNPORT_I8, {2, 2}));
  KERNPORT_TRY(sim.arrays.new_.bind(mine));
  KERNPORT_TRY(sim.arrays.new_.write(std::vector<std::int8_t>{0, 0, 1, 0}));
  KERNPORT_TRY(sim.states.this_.set(7));
  KERNPORT_TRY(sim.run(0));
  KERNPORT_LET(rows, sim.records.union_.read());
  KERNPORT_LET(shape, sim.arrays.new_.shape());
  std::cout << " union=" << rows.back() << " rows=" << shape.front();
  return {};
}

int main() {
  const kernport::Result<> result = show();
  if (!result) std::cerr << result.error().message;
  return result ? 0 : 1;
}

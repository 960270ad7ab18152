// Runs plate.kern through its typed header, on a machine that needs no compiler.
#include <cstdio>
#include <vector>

#include "plate.kern.hpp"

constexpr int side = 64;
constexpr int centre = side / 2 * side + side / 2;

kernport::Result<> diffuse() {
  std::vector<float> u(side * side);  // a vector of double would not compile
  u[centre] = 1000;

  KERNPORT_LET(plate, kernels::plate::load({side, side}));
  KERNPORT_TRY(plate.parameters.alpha.set(0.2));
  KERNPORT_TRY(plate.fields.u.write(u));
  KERNPORT_TRY(plate.run(100));
  KERNPORT_TRY(plate.kernels.measure());
  KERNPORT_TRY(plate.fields.u.read(u));
  KERNPORT_LET(heat, plate.reductions.heat.get());

  std::printf("centre %.4f, heat %.1f, on %s\n", u[centre], heat, plate.device().backend().data());
  return {};
}

int main() {
  const kernport::Result<> result = diffuse();
  if (!result) std::fprintf(stderr, "%s\n", result.error().message.c_str());
  return result ? 0 : 1;
}

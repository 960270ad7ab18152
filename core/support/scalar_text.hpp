// Prints numbers for people and programs alike.
#pragma once

#include <fmt/core.h>
#include <kernport/simulation.h>

#include <cmath>
#include <string>

namespace kernport {

// The shortest digits that read back exactly in the scalar's type.
inline std::string shortest_text(const kernport_scalar& scalar) {
  if (scalar.type >= KERNPORT_U8) return std::to_string(scalar.as.natural);
  if (scalar.type >= KERNPORT_I8) return std::to_string(scalar.as.integer);
  if (std::isnan(scalar.as.real)) return "nan";  // whose sign differs between devices
  if (scalar.type == KERNPORT_F64) return fmt::format("{}", scalar.as.real);
  return fmt::format("{}", static_cast<float>(scalar.as.real));
}

}  // namespace kernport

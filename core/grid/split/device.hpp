// Deals the devices of a machine out to the members of a team that run on it.
#pragma once

#include <kernport/runtime.hpp>

namespace kernport::grid {

// The best backend's devices go round in turn, unless KERNPORT_DEVICE names one.
[[nodiscard]] Result<Device> open_device_in_turn(kernport_features features, std::uint32_t turn);

}  // namespace kernport::grid

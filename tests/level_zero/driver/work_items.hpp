// Runs the items of a launch on one thread, with real barriers and shuffles.
#pragma once

#include <array>

#include "driver.hpp"

namespace kernport::test::ze {

using Triple = std::array<std::uint32_t, 3>;

void run_groups(const Triple& group_count, const Triple& group_size, const Work& item);

}  // namespace kernport::test::ze

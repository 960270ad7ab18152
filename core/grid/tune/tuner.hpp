// Searches for the fastest schedules of a program's step, and remembers them.
#pragma once

#include <functional>

#include "grid/kernels/fields.hpp"

namespace kernport::grid {

// Gives false to stop.
using Progress = std::function<bool(std::uint64_t done, std::uint64_t total)>;

// Only the layouts of the fields are looked at. `progress` may be empty, and counts milliseconds.
[[nodiscard]] Result<> tune(const codegen::Program& program, const Site& site, const Fields& fields,
                            const Scalars& scalars, double budget_seconds,
                            const Progress& progress);

}  // namespace kernport::grid

// Reads checkpoints.
#pragma once

#include "grid/checkpoint/directory.hpp"
#include "grid/simulation/simulation.hpp"

namespace kernport::checkpoint {

// Reads the manifest alone. With a program, it refuses that of any other.
[[nodiscard]] Result<Manifest> describe(const Directory& directory,
                                        const kernport_program* program);

[[nodiscard]] Result<> restore(kernport_simulation& simulation, const Directory& directory);

}  // namespace kernport::checkpoint

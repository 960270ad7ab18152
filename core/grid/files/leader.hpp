// In a team one member writes the files, and the others send it their cells a chunk at a time.
#pragma once

#include "grid/files/save.hpp"

namespace kernport::files {

// Runs `write` on the leader, and gives its result to all. With no jobs the others take no part.
[[nodiscard]] Result<> write_on_leader(
    kernport_simulation& simulation, std::vector<Job> jobs,
    const std::function<Result<>(const std::vector<Job>&)>& write);

// The same for work that needs no cells.
[[nodiscard]] Result<> run_on_leader(kernport_simulation& simulation,
                                     const std::function<Result<>()>& work);

}  // namespace kernport::files

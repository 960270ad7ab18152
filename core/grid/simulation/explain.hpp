// Says in words how a run would go.
#pragma once

#include "grid/fused/decision.hpp"

namespace kernport::grid {

[[nodiscard]] Result<std::string> explain(const codegen::Program& program, const Site& site,
                                          const Fields& fields, const Decision& decision,
                                          std::uint64_t steps);

}  // namespace kernport::grid

// Kernels whose cells work in groups, with shared arrays, barriers and subgroup operations.
#pragma once

#include "codegen/language/meaning/statements/frame.hpp"

namespace kernport::codegen::language {

// What stands after `group`.
Result<> set_group(Frame& frame, const syntax::Kernel& written);

// local_index, group_index and the subgroup operations.
Forms group_forms();

}  // namespace kernport::codegen::language

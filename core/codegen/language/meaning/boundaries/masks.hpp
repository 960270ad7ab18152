// Boundaries inside the grid. They are spelt out as choices among ordinary reads, so that every
// schedule and sweep has them.
#pragma once

#include "codegen/language/meaning/boundaries/cell_formula.hpp"
#include "codegen/language/meaning/boundaries/listed_reads.hpp"

namespace kernport::codegen::language {

// What one source gives where a read lands on a marked cell.
struct Mask {
  Rule::Kind kind = Rule::constant;
  const CellFormula* marks = nullptr;
  const CellFormula* value = nullptr;  // if the rule has one
  Place at = 0;
};

// `masks` is by source, or over a list by gathered source, with the weakest first. The sources must
// have their rules for the edges.
Result<> apply_masks(Context& context, Kernel& kernel, const ListedReads& listed,
                     std::span<const std::vector<Mask>> masks);

}  // namespace kernport::codegen::language

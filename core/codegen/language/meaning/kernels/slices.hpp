// Translates the slices of `over`.
#pragma once

#include <span>

#include "codegen/language/meaning/expressions/evaluator.hpp"

namespace kernport::codegen::language {

// Of a grid with that many `axes`.
// Every number in the result lies within ±2^62, so arithmetic with an extent cannot overflow.
Result<PerAxis<Slice>> translate_slices(Evaluator& evaluator, int axes,
                                        std::span<const syntax::Slice> written);

}  // namespace kernport::codegen::language

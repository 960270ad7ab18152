// The exact weights of finite differences.
#pragma once

#include <vector>

#include "codegen/language/meaning/values/literal.hpp"

namespace kernport::codegen::language {

// A derivative at one place along an axis, from a row of cells one unit apart.
struct Stencil {
  int derivative = 1;  // 0 interpolates
  int first = 0;       // the offsets of the cells
  int last = 0;
  int half_cells = 0;  // where it is taken: 0 in this cell, -1 on its low face, 1 on its high face

  int cells() const { return last - first + 1; }
  // Then cells at one distance have one weight, but for the sign under an odd derivative.
  bool is_symmetric() const { return first + last == half_cells; }
};

// From `first` to `last`: those that are exact for every polynomial that so many cells determine.
// There are at most 128 cells, and more than `derivative`.
std::vector<Literal> weights_of(const Stencil& stencil);

}  // namespace kernport::codegen::language

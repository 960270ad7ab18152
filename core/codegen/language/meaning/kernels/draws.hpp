// Tells a kernel's random draws apart.
#pragma once

#include <algorithm>
#include <set>
#include <vector>

#include "codegen/language/text.hpp"

namespace kernport::codegen::language {

// The calls in the kernel's own text are numbered in its order. Further draws follow as they are
// met: those of functions, of run-time loops, and of a place that is met again.
struct Draws {
  std::vector<Place> in_text;  // sorted
  std::set<Place> met = {};
  std::size_t further = 0;

  std::uint64_t number_further() { return in_text.size() + further++; }

  std::uint64_t number(Place at) {
    const auto found = std::ranges::lower_bound(in_text, at);
    if (found == in_text.end() || *found != at || !met.insert(at).second) return number_further();
    return static_cast<std::uint64_t>(found - in_text.begin());
  }
};

}  // namespace kernport::codegen::language

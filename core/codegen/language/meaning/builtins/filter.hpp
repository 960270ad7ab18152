// Combines a box of cells at absolute indices into one float, an axis at a time.
#pragma once

#include <functional>

#include "codegen/language/meaning/builtins/forms.hpp"
#include "codegen/language/meaning/values/formula.hpp"

namespace kernport::codegen::language {

// The cells that are read along one axis, and what is made of them.
struct Taps {
  Formula first;  // an index
  int count = 1;
  std::function<Formula(std::span<const Formula>)> combine;
};

// A value or an integer, for the formulas of this call.
Formula formula_of(const Invocation& call, Result<Value> value);
Formula formula_of(const Invocation& call, int number);
Formula converted(const Formula& formula, Type type);

// The float type in which the field's cells meet these values.
Result<Type> filter_type(const Invocation& call, int field, std::vector<Value> others = {});

// The straight line through cell `first` and the next, `fraction` of the way along.
Taps linear_taps(const Formula& first, const Formula& fraction);

// For each of the field's components. The last axis is combined first.
Result<Value> filter(const Invocation& call, int field, Type type, std::span<const Taps> axes);

}  // namespace kernport::codegen::language

// The values that a kernel's boundary rules take.
#pragma once

#include "codegen/lower/evaluate.hpp"

namespace kernport::codegen {

class RuleValues {
 public:
  // `step` is how many steps of this launch come before.
  RuleValues(const Signature& signature, const Kernel& kernel, int step = 0);

  // For a read that leaves by this side, and lands at `landing` along the other axes. Its last
  // coordinate is a vector, or the first of `lanes` in a row. Empty for a rule with no value.
  Value at(const Source& source, int axis, bool high, Point landing, int lanes = 1) const;
  // Of a rule that does not vary from place to place.
  Value of(const Rule& rule) const { return alike_[rule.value]; }

 private:
  const Signature& signature_;
  const Kernel& kernel_;
  int step_;
  Evaluation alike_;
};

}  // namespace kernport::codegen

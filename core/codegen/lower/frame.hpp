// One kernel that is being lowered, with its plan.
#pragma once

#include "codegen/lower/bounds.hpp"
#include "codegen/lower/signature.hpp"
#include "codegen/schedule/plan.hpp"

namespace kernport::codegen {

class Frame : public Signature {
 public:
  Frame(const Task& task, const Plan& plan, Writer& writer);

  const Kernel& kernel() const { return task_.kernel; }
  const Footprint& footprint() const { return task_.footprint; }
  const Plan& plan() const { return plan_; }
  const Schedule& schedule() const { return plan_.schedule; }
  // Null for a kernel that computes no indices of its own.
  const Bounds* bounds() const { return bounds_ ? &*bounds_ : nullptr; }

  Value first(int axis) const { return along(Argument::first, "first", axis); }
  Value stop(int axis) const { return along(Argument::stop, "stop", axis); }

  const FieldUse& use(int field) const;
  SymbolId buffer(int field) const;

 private:
  const Task& task_;
  const Plan& plan_;
  std::optional<Bounds> bounds_;
};

}  // namespace kernport::codegen

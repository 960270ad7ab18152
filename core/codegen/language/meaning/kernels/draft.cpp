#include "codegen/language/meaning/kernels/draft.hpp"

namespace kernport::codegen::language {

Draft::Draft(Typing& typing, Kernel& kernel, TotalTypes& totals, int grid,
             std::vector<Place> random_calls)
    : typing(typing),
      kernel(kernel),
      totals(totals),
      cells(typing, kernel, grid),
      steps(typing, kernel),
      draws{std::move(random_calls)},
      flow(typing, [this](const Slot& slot, Place at) -> Result<Value> {
        if (slot.kind == Slot::cell) return cells.read(slot, at);
        return identity_of(this->typing, slot);
      }) {}

Value identity_of(Typing& typing, const Slot& reduction) {
  const auto reducer = static_cast<Reducer>(reduction.component);
  const Type type = *reduction.type;
  // A cast of an infinity gives the end of an integer type.
  const Literal identity = reducer == Reducer::sum       ? Literal(0)
                           : reducer == Reducer::product ? Literal(1)
                           : reducer == Reducer::min     ? Literal::infinity()
                                                         : Literal::infinity().negated();
  return {Typed{typing.constant(identity, type), type}};
}

}  // namespace kernport::codegen::language

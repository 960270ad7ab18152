#include "codegen/language/meaning/kernels/slices.hpp"

#include <algorithm>

#include "codegen/language/meaning/values/integers.hpp"

namespace kernport::codegen::language {
namespace {

constexpr std::int64_t beyond_any_grid = (std::int64_t{1} << 62) - 1;

Result<std::optional<std::int64_t>> number_in(Evaluator& evaluator,
                                              const std::optional<syntax::Expression>& part) {
  if (!part) return std::nullopt;
  Scope outside;
  KERNPORT_LET(value, evaluator.value_in(outside, *part));
  KERNPORT_LET(number, literal_integer(evaluator.typing().context(), value, "a part of a slice"));
  return std::clamp(number, -beyond_any_grid, beyond_any_grid);
}

Result<Slice> translate_slice(Evaluator& evaluator, const syntax::Slice& written) {
  KERNPORT_LET(start, number_in(evaluator, written.start));
  KERNPORT_LET(stop, number_in(evaluator, written.stop));
  KERNPORT_LET(step, number_in(evaluator, written.step));
  if (step == 0)
    return evaluator.typing().text().error(written.step->at, "a slice's step cannot be 0");
  if (written.lone && start != -1) stop = *start + 1;
  return Slice{start, stop, step.value_or(1), written.lone};
}

}  // namespace

Result<PerAxis<Slice>> translate_slices(Evaluator& evaluator, int axes,
                                        std::span<const syntax::Slice> written) {
  const Context& context = evaluator.typing().context();
  const auto rank = static_cast<std::size_t>(axes);
  if (written.size() > rank)
    return context.text.error(written[rank].at, "there are {} slices, but the fields have {}",
                              written.size(), count_of(rank, "axis", "axes"));
  PerAxis<Slice> slices{};
  for (std::size_t axis = 0; axis < written.size(); ++axis) {
    KERNPORT_LET(slice, translate_slice(evaluator, written[axis]));
    slices[axis + context.program.rank - rank] = slice;
  }
  return slices;
}

}  // namespace kernport::codegen::language

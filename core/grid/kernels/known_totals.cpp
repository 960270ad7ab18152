#include "grid/kernels/known_totals.hpp"

#include <algorithm>

#include "codegen/ir/totals.hpp"
#include "support/fail.hpp"

namespace kernport::grid {

KnownTotals::KnownTotals(const codegen::Program& program) : program_(program) {
  for (const codegen::Total& total : program.totals) is_known_.push_back(!is_reduction(total));
}

Result<> KnownTotals::check(int total) const {
  if (is_known_[total]) return {};
  return refuse("'{}' has no value yet: no kernel that reduces it has run",
                program_.totals[total].name);
}

Result<> KnownTotals::check_reads_of(int kernel) const {
  // This spares most calls a walk through the kernel.
  if (std::ranges::count(is_known_, false) == 0) return {};
  for (const int total : totals_read_by(program_.kernels[kernel]))
    if (!is_known_[total])
      return refuse("'{}' is read before it has a value: no kernel that reduces it has run",
                    program_.totals[total].name);
  return {};
}

void KnownTotals::note_run(int kernel) {
  for (const codegen::Reduction& reduction : program_.kernels[kernel].reductions)
    is_known_[reduction.total] = true;
}

void KnownTotals::restore(const std::vector<bool>& by_total) {
  std::copy(by_total.begin(), by_total.end(), is_known_.begin());
}

}  // namespace kernport::grid

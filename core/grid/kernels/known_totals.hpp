// Which totals have a value. A reduction has none until a kernel that reduces it has run.
#pragma once

#include <kernport/result.hpp>
#include <vector>

#include "codegen/ir/program.hpp"

namespace kernport::grid {

class KnownTotals {
 public:
  explicit KnownTotals(const codegen::Program& program);

  // These refuse a total that has no value, to the caller and to a kernel.
  [[nodiscard]] Result<> check(int total) const;
  [[nodiscard]] Result<> check_reads_of(int kernel) const;
  void note_run(int kernel);

  const std::vector<bool>& by_total() const { return is_known_; }
  // Totals beyond the end of the list stay as they are.
  void restore(const std::vector<bool>& by_total);

 private:
  const codegen::Program& program_;
  std::vector<bool> is_known_;
};

}  // namespace kernport::grid

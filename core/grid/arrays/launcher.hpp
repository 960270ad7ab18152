// Runs a program's kernels on whatever arrays each call brings.
//
// Checking and planning cost far more than a launch, so their outcome is kept under all that they
// depend on. A call with other buffers of the same layout then only exchanges the buffers.
#pragma once

#include <kernport/launcher.h>

#include <mutex>

#include "grid/kernels/executor.hpp"
#include "grid/kernels/known_totals.hpp"

namespace kernport::grid {

// Any thread may use it. It holds no queue, so a queue may hold it.
class Launcher {
 public:
  // The site has no queue and no grid: each call lends it those.
  Launcher(const codegen::Program& program, Site site);

  const Device& device() const { return site_.device; }

  [[nodiscard]] Result<> enqueue(const Queue& queue, const kernport_kernel_call& call);
  [[nodiscard]] Result<kernport_scalar> total(const Queue& queue, int which);

 private:
  using Key = std::vector<std::int64_t>;

  [[nodiscard]] Result<> take_arguments(const kernport_kernel_call& call);
  void make_key(int kernel);
  [[nodiscard]] Result<bool> take_shapes(int kernel);
  [[nodiscard]] Result<std::vector<Launch>> bind(const Queue& queue, int kernel);

  const codegen::Program& program_;
  std::mutex mutex_;  // of all below
  Site site_;
  Executor executor_;
  Scalars scalars_;
  KnownTotals known_totals_;
  std::map<Key, std::vector<Launch>> known_;
  // Of the call at hand. By field, with no buffer where it gives no array.
  std::vector<kernport_array> views_;
  Key key_;
};

}  // namespace kernport::grid

// Keeps the members' copies of replicated arrays alike, where each stores for its own cells.
//
// A member remembers what such an array held, and later tells the others what it has changed. That
// waits for as long as it can, so a list of receivers costs no message in each step.
#pragma once

#include "grid/kernels/fields.hpp"

namespace kernport::grid {

class Replicas {
 public:
  Replicas(const Site& site, Fields& fields, const Executor& executor)
      : site_(site), program_(site.share->code.program), fields_(fields), executor_(executor) {}

  [[nodiscard]] Result<> before(int kernel);
  // All that one of the share's probers needs, since it stores to no array.
  [[nodiscard]] Result<> merge_for(int kernel);
  // After it, all copies are alike.
  [[nodiscard]] Result<> merge_all();

 private:
  struct Unmerged {
    int kernel = 0;
    codegen::Scatter scatter;
    Team::Bytes agreed = {};  // what all copies held before
  };

  bool disturbs(int kernel, int field, const Unmerged& unmerged) const;
  [[nodiscard]] Result<Team::Bytes> contents_of(int field);
  [[nodiscard]] Result<> merge(int field);

  const Site& site_;
  const codegen::Program& program_;
  Fields& fields_;
  const Executor& executor_;
  std::map<int, Unmerged> unmerged_;  // by array
};

}  // namespace kernport::grid

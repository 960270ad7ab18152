// Computes the stages of a chain from held values, with the boundary rules and the kernels' boxes.
#pragma once

#include "codegen/fuse/landings.hpp"
#include "codegen/lower/fused/frame.hpp"
#include "codegen/lower/rule_values.hpp"

namespace kernport::codegen {

// One vector of cells of one plane.
struct Spot {
  Point first;
  int lanes = 1;
  std::optional<int> phase;  // of a lone cell: its place in an aligned access to the arrays
  PerAxis<bool> inner{};     // it lies in the frame's interior along the axis
  std::function<Value(const Tap&)> read;
};

class Stages {
 public:
  // With `framing`, a level whose readers all find one constant beyond the grid holds it there.
  // That costs one choice for each cell, where the readers would make one for each read.
  Stages(const SweepFrame& frame, bool framing);

  // For each spot, the held values of the stage's results.
  std::vector<std::vector<Value>> compute(const Stage& stage, std::span<const Spot> spots);
  // A loaded level's value must pass through this.
  Value framed(int level, const Spot& spot, Value held) const;
  // Whether no reader has a rule left to apply.
  bool frames_all_rules() const { return frames_all_rules_; }
  // Whether the kernel covers each cell.
  Value covers(int kernel, const Spot& spot) const;

 private:
  struct Reader;

  void find_frames();
  std::vector<Value> results_at(const Stage& stage, const Spot& spot);
  Value may_cover(int kernel, const Spot& spot) const;
  Value coordinate(const Spot& spot, int axis) const;
  bool may_be_at(const Spot& spot, int axis, bool high, std::int64_t least,
                 std::int64_t most) const;
  const RuleValues& rule_values(const Stage& stage);
  const std::vector<Landing>& landings(Rule::Kind rule, int axis, int offset);

  const SweepFrame& frame_;
  std::map<std::pair<int, int>, RuleValues> rule_values_;  // by kernel and step
  std::map<std::tuple<Rule::Kind, int, int>, std::vector<Landing>> landings_;
  std::vector<std::optional<Value>> frames_;  // by level
  bool frames_all_rules_ = false;
};

}  // namespace kernport::codegen

// Boundary rules, one axis at a time: where a read beyond the edge lands, and what becomes of the
// value found there. A tile folds each of its coordinates once, however many reads share it.
#pragma once

#include "codegen/ir/program.hpp"
#include "codegen/lower/value.hpp"

namespace kernport::codegen {

// One end of one axis.
struct Edge {
  Rule::Kind rule = Rule::none;
  bool high = false;
  bool far = false;  // a read may overshoot by the whole extent or more
  Value extent;
};

struct Fold {
  Rule::Kind rule = Rule::none;
  Value coordinate;  // always on the grid
  Value outside;
  Value flipped;  // outside, and folded an odd number of times
  Value slopes;   // how many times the slope of a neumann rule is added
};

Value is_beyond(const Edge& edge, Value coordinate);

// `outside` must equal is_beyond(edge, coordinate); neighbouring lanes can share one test.
Fold fold(const Edge& edge, Value coordinate, Value outside);

// What the read gives, if `found` lies at the fold's coordinate and the rule has this value.
Value apply_rule(const Fold& fold, Value found, Value rule_value);

}  // namespace kernport::codegen

#include "codegen/lower/fused/stages.hpp"

#include "codegen/lower/boundary.hpp"
#include "codegen/lower/conversion.hpp"

namespace kernport::codegen {
namespace {

Value widen_held(Value held, Type cell) {
  return is_integer(cell) ? held : widen_cell(held.to(stored_as(cell)), cell);
}

Value hold(Value stored, Type held) {
  return stored.type() == Type::boolean ? convert(stored, Type::boolean, held) : stored.to(held);
}

}  // namespace

// The reads of one stage at one spot.
struct Stages::Reader {
  Stages& stages;
  const Stage& stage;
  const Kernel& kernel;
  const Spot& spot;
  std::map<std::tuple<int, PerAxis<int>, int>, Value> known = {};

  // With the rules of this axis and those before it.
  Value at(int source, const PerAxis<int>& offset, int axis) {
    const int level = stage.sources[source];
    if (axis < 0 || stages.frames_[level])
      return widen_held(spot.read({level, offset}),
                        stages.frame_.program().fields[kernel.sources[source].field].type);
    if (offset[axis] == 0 || spot.inner[axis]) return at(source, offset, axis - 1);
    const auto [entry, is_new] = known.try_emplace({source, offset, axis});
    if (is_new) entry->second = ruled(source, offset, axis);
    return entry->second;
  }

  Point landing_of(int source, const PerAxis<int>& offset) const {
    Point landing;
    for (int axis = 0; axis <= stages.frame_.last_axis(); ++axis) {
      const Value place = stages.coordinate(spot, axis) + offset[axis];
      const Edge edge{rule_of(kernel.sources[source], axis, offset[axis] > 0).kind,
                      offset[axis] > 0, std::abs(offset[axis]) >= stages.frame_.loop().shape[axis],
                      stages.frame_.extent(axis).to(place.type())};
      landing[axis] =
          offset[axis] == 0 ? place : fold(edge, place, is_beyond(edge, place)).coordinate;
    }
    return landing;
  }

  Value ruled(int source, PerAxis<int> offset, int axis) {
    const int reach = std::abs(offset[axis]);
    const bool high = offset[axis] > 0;
    const Rule& rule = rule_of(kernel.sources[source], axis, high);
    const Value given = stages.rule_values(stage).at(
        kernel.sources[source], axis, high, rule.varies ? landing_of(source, offset) : Point());
    const Value place = stages.coordinate(spot, axis);
    const Value distance = high ? stages.frame_.extent(axis).to(place.type()) - 1 - place : place;

    Value value = at(source, offset, axis - 1);
    if (rule.kind == Rule::constant && stages.may_be_at(spot, axis, high, 0, reach - 1))
      return select(distance < reach, given, value);
    Values& values = value.values();
    for (const Landing& landing : stages.landings(rule.kind, axis, offset[axis])) {
      if (!stages.may_be_at(spot, axis, high, landing.distance, landing.distance)) continue;
      offset[axis] = landing.offset;
      const Fold fold{rule.kind, place, values.truth(true), values.truth(landing.flipped),
                      values.integer(Type::i32, landing.slopes)};
      value = select(equal(distance, landing.distance),
                     apply_rule(fold, at(source, offset, axis - 1), given), value);
    }
    return value;
  }
};

Stages::Stages(const SweepFrame& frame, bool framing)
    : frame_(frame), frames_(frame.chain().levels.size()) {
  if (framing) find_frames();
}

std::vector<std::vector<Value>> Stages::compute(const Stage& stage, std::span<const Spot> spots) {
  Writer& writer = frame_.writer();
  const int kernel = stage.kernel.value_or(0);
  std::vector<std::vector<Value>> results;
  if (frame_.loop().covers_bulk(kernel)) {
    for (const Spot& spot : spots) results.push_back(results_at(stage, spot));
  } else {
    // Most spots lie far from a small box, and keep what they had.
    Value touched = writer.values().truth(false);
    std::vector<SymbolId> kept;
    for (const Spot& spot : spots) {
      touched = touched || may_cover(kernel, spot);
      for (const int level : stage.results)
        kept.push_back(
            writer.variable({.role = "kept"},
                            spot.read({frame_.chain().levels[level].previous}).spread(spot.lanes)));
    }
    writer.when(touched, [&] {
      auto variable = kept.begin();
      for (const Spot& spot : spots)
        for (const Value value : results_at(stage, spot)) writer.assign(*variable++, value);
    });
    results.resize(spots.size());
    for (std::size_t at = 0; at < kept.size(); ++at)
      results[at / stage.results.size()].push_back(writer.current(kept[at]));
  }
  for (std::size_t at = 0; at < spots.size(); ++at)
    for (std::size_t which = 0; which < stage.results.size(); ++which)
      results[at][which] = framed(stage.results[which], spots[at], results[at][which]);
  return results;
}

Value Stages::framed(int level, const Spot& spot, Value held) const {
  const std::optional<Value>& constant = frames_[level];
  if (!constant) return held;
  Value inside = frame_.writer().values().truth(true);
  for (int axis = frame_.last_axis(); axis >= 0; --axis) {
    if (spot.inner[axis] || frame_.loop().wraps[axis]) continue;
    Value place = spot.first[axis];
    // The cells of a whole access leave the grid together.
    if (axis == frame_.axes().x && frame_.loop().shape[axis] % frame_.sweep().access_lanes == 0)
      place = place - spot.phase.value_or(0);
    const Type type = unsigned_like(place.type());
    inside = inside && place.to(type) < frame_.extent(axis).to(type);
  }
  return select(inside, held, *constant);
}

Value Stages::covers(int kernel, const Spot& spot) const {
  const TimeLoop& loop = frame_.loop();
  Value covered = frame_.writer().values().truth(true);
  for (int axis = frame_.last_axis(); axis >= 0; --axis) {
    if (loop.covers(kernel, axis) || (spot.inner[axis] && loop.covers_bulk(kernel))) continue;
    const Value place = coordinate(spot, axis);
    const Interval box = frame_.box(kernel, axis);
    const Value first = box.first.to(place.type());
    const Range& range = loop.boxes[kernel][axis];
    if (may_be_at(spot, axis, false, 0, range.first - 1)) covered = covered && place >= first;
    if (may_be_at(spot, axis, true, 0, loop.shape[axis] - range.stop - 1))
      covered = covered && place < box.stop.to(place.type());
    covered = covered && equal((place - first) % range.step, 0);
  }
  return covered;
}

void Stages::find_frames() {
  std::set<int> ruled_out;
  for (const Stage& stage : frame_.chain().stages) {
    for (const Access& access : stage.accesses) {
      const Source& source =
          frame_.program().kernels[stage.kernel.value_or(0)].sources[access.source];
      const int level = stage.sources[access.source];
      const Type type = frame_.program().fields[source.field].type;
      for (int axis = 0; axis <= frame_.last_axis(); ++axis) {
        const Rule& rule = rule_of(source, axis, access.offset[axis] > 0);
        if (access.offset[axis] == 0 || rule.kind == Rule::none || rule.kind == Rule::periodic)
          continue;
        // A narrow type may not be able to hold the constant.
        if (rule.kind != Rule::constant || rule.varies || frame_.loop().wraps[axis] ||
            size_of(type) < 4) {
          ruled_out.insert(level);
          continue;
        }
        const Value constant = rule_values(stage).of(rule);
        if (frames_[level].value_or(constant).expr() != constant.expr()) ruled_out.insert(level);
        frames_[level] = constant;
      }
    }
  }
  for (const int level : ruled_out) frames_[level].reset();
  frames_all_rules_ = ruled_out.empty();
}

std::vector<Value> Stages::results_at(const Stage& stage, const Spot& spot) {
  const int index = stage.kernel.value_or(0);
  const Kernel& kernel = frame_.program().kernels[index];
  Reader reader{*this, stage, kernel, spot};
  Cells cells{.lanes = spot.lanes, .step = stage.step};
  for (int axis = 0; axis <= frame_.last_axis(); ++axis) cells.first[axis] = coordinate(spot, axis);
  cells.read = [&](const Access& access) {
    return reader.at(access.source, access.offset, frame_.last_axis());
  };

  const Evaluation values(frame_, kernel, stage.nodes, cells);
  std::vector<Value> results;
  for (const int result : stage.results) {
    const Level& level = frame_.chain().levels[result];
    // Inside a choice it would become a branch, and keep cells from overlapping their work.
    Value value =
        frame_.writer().evaluate(hold(values[level.value], held_type(frame_.program(), level)));
    if (level.previous != no_level)
      value = select(covers(index, spot), value, spot.read({level.previous}));
    results.push_back(value.spread(spot.lanes));
  }
  return results;
}

// One truth for all lanes, which errs only toward yes.
Value Stages::may_cover(int kernel, const Spot& spot) const {
  if (spot.lanes == 1) return covers(kernel, spot);
  Value touched = frame_.writer().values().truth(true);
  for (int axis = 0; axis <= frame_.last_axis(); ++axis) {
    const Value first = frame_.place(axis, spot.first[axis]);
    const Value stop = first + (axis == frame_.axes().x ? spot.lanes : 1);
    const Interval box = frame_.box(kernel, axis);
    touched = touched && ((stop > box.first && first < box.stop) || stop > frame_.extent(axis));
  }
  return touched;
}

// For each lane, and in as few bits as will do.
Value Stages::coordinate(const Spot& spot, int axis) const {
  const Value first = spot.first[axis].to(frame_.task().arrays.is_small ? Type::i32 : Type::i64);
  return frame_.place(axis, count_from(first, axis == frame_.axes().x ? spot.lanes : 1));
}

// Whether the spot can lie between `least` and `most` cells from this edge.
bool Stages::may_be_at(const Spot& spot, int axis, bool high, std::int64_t least,
                       std::int64_t most) const {
  const int lanes = frame_.sweep().access_lanes;
  const std::int64_t extent = frame_.loop().shape[axis];
  if (axis != frame_.axes().x || !spot.phase || (frame_.loop().wraps[axis] && extent % lanes != 0))
    return least <= most;
  for (std::int64_t distance = least; distance <= most && distance < extent; ++distance)
    if ((high ? extent - 1 - distance : distance) % lanes == *spot.phase) return true;
  return false;
}

const RuleValues& Stages::rule_values(const Stage& stage) {
  const std::pair key(stage.kernel.value_or(0), stage.step);
  return rule_values_.try_emplace(key, frame_, frame_.program().kernels[key.first], key.second)
      .first->second;
}

const std::vector<Landing>& Stages::landings(Rule::Kind rule, int axis, int offset) {
  const auto [entry, is_new] = landings_.try_emplace({rule, axis, offset});
  if (is_new) entry->second = landings_of(rule, offset, frame_.loop().shape[axis]);
  return entry->second;
}

}  // namespace kernport::codegen

#include "grid/tune/moves.hpp"

#include <algorithm>
#include <utility>

namespace kernport::grid {
namespace {

// Each call changes some sizes of `choice`, lists the result, and changes them back.
class Mover {
 public:
  explicit Mover(const Choice& from) : choice(from), from_(from) {}

  void set(int& size, std::initializer_list<int> values) {
    for (const int value : values) {
      size = value;
      list();
    }
  }
  void nudge(int& size, int by) { set(size, {size + by, size - by}); }
  void scale(int& size) { set(size, {size * 2, size / 2}); }
  void trade(int& one, int& other) {
    for (const auto& [grows, shrinks] : {std::pair(&one, &other), std::pair(&other, &one)}) {
      *grows *= 2;
      *shrinks /= 2;
      list();
    }
  }
  void flip(bool& flag) {
    flag = !flag;
    list();
  }

  // A group that covered an axis gains nothing by growing along it.
  std::vector<Choice> moves(const codegen::Shape& shape) && {
    const codegen::PerAxis<int>& before = from_.schedule.group;
    for (Choice& move : moves_)
      for (int axis = 0; axis < codegen::max_rank; ++axis)
        if (before[axis] >= shape[axis] && move.schedule.group[axis] > before[axis]) move = from_;
    return std::move(moves_);
  }

  Choice choice;

 private:
  void list() { moves_.push_back(std::exchange(choice, from_)); }

  Choice from_;
  std::vector<Choice> moves_;
};

void move_plain_items(Mover& mover, int last) {
  auto& [lanes, tile, group, resident, prefetch, stream, split] = mover.choice.schedule;
  mover.flip(stream);
  mover.flip(split);
  for (int axis = 0; axis < last; ++axis) {
    mover.scale(tile[axis]);
    mover.trade(group[axis], group[last]);
  }
  for (int axis = last; axis >= 0; --axis) mover.scale(group[axis]);
  mover.scale(lanes);
  mover.set(resident, {0, 2, 3, 4, 6});
  for (int axis = 0; axis < last; ++axis) {
    mover.trade(lanes, tile[axis]);
    mover.trade(tile[axis], group[axis]);
    mover.nudge(tile[axis], 2);
    if (axis == 0) continue;
    mover.trade(tile[axis - 1], tile[axis]);
    mover.trade(group[axis - 1], group[axis]);
  }
}

void move_plain_loops(Mover& mover, int last) {
  auto& [lanes, tile, group, resident, prefetch, stream, split] = mover.choice.schedule;
  mover.flip(stream);
  for (int axis = std::max(last - 1, 0); axis >= 0; --axis) mover.scale(group[axis]);
  mover.set(prefetch, {0, 1024, 3072, 8192});
  mover.scale(lanes);
  mover.scale(group[last]);
}

// Marches that cut the planes into equal blocks, somewhat more or fewer than `march` does.
void move_march(Mover& mover, const codegen::TimeLoop& loop, std::int64_t march) {
  const std::int64_t planes = loop.shape[loop.axes.z];
  const std::int64_t blocks = codegen::divide_up(planes, std::max<std::int64_t>(march, 1));
  const std::int64_t few = std::max<std::int64_t>(blocks / 4, 1);
  for (const std::int64_t count : {blocks * 2, blocks + few, blocks - few, blocks / 2}) {
    const std::int64_t other = codegen::divide_up(planes, std::max<std::int64_t>(count, 1));
    const bool is_new = march > 0 && other != march && other <= 1 << 24;
    mover.set(mover.choice.march, {is_new ? static_cast<int>(other) : 0});
  }
}

// The first few leave the tile's shape alone, and gain by the compiler's luck with registers.
void move_fused_items(Mover& mover, const codegen::TimeLoop& loop, std::int64_t march) {
  auto& [lanes, tile, group, resident, prefetch, stream, split] = mover.choice.schedule;
  const auto [z, y, x] = loop.axes;
  mover.set(tile[z], {3, 2, 6});
  for (const int rounds : loop.has_edges() ? std::vector{6, 3, 2} : std::vector<int>()) {
    tile[z] = rounds;
    mover.flip(split);
  }
  mover.set(prefetch, {prefetch - 1, prefetch + 1});
  mover.flip(stream);
  mover.nudge(mover.choice.steps, mover.choice.steps < 8 ? 1 : 2);
  mover.nudge(group[y], std::max(128 / group[x], 1));
  mover.nudge(tile[y], 1);
  mover.set(tile[z], {4, 1});
  move_march(mover, loop, march);
  mover.trade(tile[y], group[y]);
  mover.trade(group[y], group[x]);
  mover.scale(group[x]);
  mover.nudge(lanes, lanes > 4 ? 2 : 1);
  mover.trade(lanes, group[x]);
  mover.trade(lanes, tile[y]);
  mover.scale(group[y]);
  mover.set(resident, {0, 2, 3, 4});
  mover.set(tile[z], {5});
}

void move_fused_loops(Mover& mover, const codegen::TimeLoop& loop, std::int64_t march) {
  auto& [lanes, tile, group, resident, prefetch, stream, split] = mover.choice.schedule;
  const auto [z, y, x] = loop.axes;
  mover.set(tile[z], {2});
  mover.nudge(mover.choice.steps, 2);
  mover.nudge(group[y], group[y] / 3);
  mover.scale(group[x]);
  mover.flip(stream);
  mover.nudge(tile[y], 1);
  mover.set(prefetch, {1, 0});
  mover.scale(lanes);
  mover.scale(group[y]);
  mover.nudge(mover.choice.steps, 1);
  mover.set(tile[z], {1, 3, 4});
  move_march(mover, loop, march);
  mover.set(tile[z], {5, 6});
}

}  // namespace

std::vector<Choice> plain_moves(const codegen::Task& task, const Choice& from) {
  Mover mover(from);
  const bool has_groups = task.dialect.model() == codegen::Dialect::Model::groups;
  (has_groups ? move_plain_items : move_plain_loops)(mover, task.program.rank - 1);
  return std::move(mover).moves(task.geometry.shape);
}

std::vector<Choice> fused_moves(const codegen::FusedTask& task, const Choice& from,
                                std::int64_t march) {
  // Another tile needs another march.
  Choice start = from;
  start.march = 0;
  Mover mover(start);
  (task.has_groups() ? move_fused_items : move_fused_loops)(mover, task.loop, march);
  return std::move(mover).moves(task.loop.shape);
}

}  // namespace kernport::grid

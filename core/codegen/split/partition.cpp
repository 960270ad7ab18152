#include "codegen/split/partition.hpp"

#include "support/fail.hpp"

namespace kernport::codegen {
namespace {

// Ghosts at the ends of rows are strided in memory, and push the rows off their alignment.
constexpr double row_end_cost = 4;

class PartChooser {
 public:
  PartChooser(const Survey& survey, int rank, const Shape& shape, const PerAxis<int>& wanted)
      : survey_(survey), rank_(rank), wanted_(wanted), trial_{.whole = shape} {}

  // Of equals the first is kept, which has the most parts along the first axes.
  void deal(int axis, int members) {
    if (axis == rank_) {
      if (members == 1) judge();
      return;
    }
    for (int parts = members; parts >= 1; --parts) {
      if (members % parts != 0 || (wanted_[axis] != 0 && parts != wanted_[axis])) continue;
      trial_.parts[axis] = parts;
      trial_.wraps[axis] = parts > 1 && survey_.wraps[axis];
      deal(axis + 1, members / parts);
    }
  }

  const std::optional<Partition>& best() const { return best_; }

  // Axes with the same obstacle are named together.
  std::string obstacles() const {
    std::string text;
    for (int axis = 0; axis < rank_; ++axis) {
      const std::string& obstacle = met_[axis];
      if (obstacle.empty() || std::count(met_.begin(), met_.begin() + axis, obstacle) > 0) continue;
      std::string axes = std::to_string(axis);
      for (int other = axis + 1; other < rank_; ++other)
        if (met_[other] == obstacle) axes += fmt::format(" or {}", other);
      text += fmt::format("{}along axis {}, {}", text.empty() ? "" : "; ", axes, obstacle);
    }
    return text;
  }

 private:
  std::string obstacle_along(int axis) const {
    if (!survey_.obstacles[axis].empty()) return survey_.obstacles[axis];
    const int parts = trial_.parts[axis];
    if (trial_.thinnest(axis) == 0)
      return fmt::format("{} cells are too few for {} parts", trial_.whole[axis], parts);
    if (most_ghosts(survey_, trial_, axis) >= survey_.least_ghosts[axis]) return {};
    return fmt::format("{} parts of {} cells would be too thin for kernels that reach {} cells",
                       parts, trial_.whole[axis], survey_.least_ghosts[axis]);
  }

  void judge() {
    double cost = 0;
    bool works = true;
    for (int axis = 0; axis < rank_; ++axis) {
      if (!trial_.splits(axis)) continue;
      if (std::string obstacle = obstacle_along(axis); !obstacle.empty()) {
        if (met_[axis].empty()) met_[axis] = std::move(obstacle);
        works = false;
        continue;
      }
      const double faces = trial_.parts[axis] > 2 || trial_.wraps[axis] ? 2 : 1;
      cost += faces * survey_.least_ghosts[axis] * (axis == rank_ - 1 ? row_end_cost : 1) /
              static_cast<double>(trial_.thinnest(axis));
    }
    if (!works || (best_ && cost >= best_cost_)) return;
    best_ = trial_;
    best_cost_ = cost;
  }

  const Survey& survey_;
  int rank_;
  PerAxis<int> wanted_;
  Partition trial_;
  std::optional<Partition> best_;
  double best_cost_ = 0;
  PerAxis<std::string> met_;
};

}  // namespace

PerAxis<int> Partition::place_of(int member) const {
  PerAxis<int> place{};
  for (int axis = max_rank - 1; axis >= 0; member /= parts[axis--])
    place[axis] = member % parts[axis];
  return place;
}

Box Partition::box_of(int member) const {
  const PerAxis<int> place = place_of(member);
  Box box{};
  for (int axis = 0; axis < max_rank; ++axis) {
    const auto start_of = [&](std::int64_t part) {
      return part * thinnest(axis) + std::min(part, whole[axis] % parts[axis]);
    };
    box[axis] = {start_of(place[axis]), start_of(place[axis] + 1)};
  }
  return box;
}

std::optional<int> Partition::neighbour_of(int member, const PerAxis<int>& way) const {
  const PerAxis<int> place = place_of(member);
  int neighbour = 0;
  for (int axis = 0; axis < max_rank; ++axis) {
    const int there = place[axis] + way[axis];
    if (!wraps[axis] && (there < 0 || there == parts[axis])) return std::nullopt;
    neighbour = neighbour * parts[axis] + (there + parts[axis]) % parts[axis];
  }
  return neighbour;
}

LocalGrid local_grid_of(const Partition& partition, int member) {
  const Box box = partition.box_of(member);
  LocalGrid local;
  for (int axis = 0; axis < max_rank; ++axis) {
    const auto layers = [&](bool is_at_edge) {
      return is_at_edge && !partition.wraps[axis] ? 0 : partition.ghosts[axis];
    };
    const int below = layers(box[axis].first == 0);
    local.origin[axis] = box[axis].first - below;
    local.own[axis] = {below, below + box[axis].count()};
    local.shape[axis] = local.own[axis].stop + layers(box[axis].stop == partition.whole[axis]);
  }
  return local;
}

Result<Partition> choose_parts(const Survey& survey, int rank, const Shape& shape, int members,
                               const PerAxis<int>& wanted) {
  PartChooser chooser(survey, rank, shape, wanted);
  chooser.deal(0, members);
  if (const std::optional<Partition>& best = chooser.best()) return *best;
  if (const std::string obstacles = chooser.obstacles(); !obstacles.empty())
    return refuse("the grid cannot be split into {} parts: {}", members, obstacles);
  std::string asked;
  for (int axis = 0; axis < rank; ++axis)
    asked += fmt::format("{}{}", axis == 0 ? "" : "x", wanted[axis]);
  return refuse("the grid cannot be split as {}: that does not come to {} part{}", asked, members,
                members == 1 ? "" : "s");
}

std::int64_t most_ghosts(const Survey& survey, const Partition& partition, int axis) {
  const bool has_list = std::ranges::count(survey.kernels, Needs::list, &Needs::kind) > 0;
  if (!has_list || !partition.wraps[axis]) return partition.thinnest(axis);
  // A row of a list runs once, so no member may hold its cell at both ends.
  return std::min(partition.thinnest(axis), (partition.whole[axis] - partition.thickest(axis)) / 2);
}

}  // namespace kernport::codegen

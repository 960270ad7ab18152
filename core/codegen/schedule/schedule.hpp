// How a kernel's cells are dealt out to a device. No schedule changes what a cell computes.
#pragma once

#include <kernport/result.hpp>
#include <optional>
#include <string>
#include <string_view>

#include "codegen/ir/program.hpp"

namespace kernport::codegen {

inline constexpr int max_lanes = 16;

struct Schedule {
  int lanes = 1;                     // cells in a vector along the last axis
  PerAxis<int> tile = {1, 1, 1, 1};  // rows of vectors that a work item computes together
  // Work items in a group; with loops, the cells that one call covers.
  PerAxis<int> group = {1, 1, 1, 1};
  int resident = 0;  // groups that must fit on a compute unit at once, which bounds their registers
  int prefetch = 0;  // how many bytes ahead of its reads a thread asks for memory
  bool stream = false;  // stores go past the caches
  bool split = false;   // groups that meet no edge have code of their own

  auto operator<=>(const Schedule&) const = default;
};

constexpr int items_of(const PerAxis<int>& group) {
  return group[0] * group[1] * group[2] * group[3];
}

// The schedule of a fused sweep. Its tile counts planes too, and its group does not. With groups,
// its prefetch is in planes.
struct Fusion {
  int steps = 1;
  Schedule schedule = {};
  int march = 0;  // planes in a block; 0: as many as keep the device busy

  auto operator<=>(const Fusion&) const = default;
};

inline constexpr int max_fused_steps = 64;

// The parts of a schedule that a user has named. Lists end at the last axis that they apply to.
struct ScheduleParts {
  std::optional<int> lanes;
  std::vector<int> tile;
  std::vector<int> group;
  std::optional<int> resident;
  std::optional<int> prefetch;
  std::optional<bool> stream;
  std::optional<bool> split;

  bool operator==(const ScheduleParts&) const = default;
};

struct FusionRequest {
  std::optional<int> steps;  // 1: none are fused
  ScheduleParts parts;
  std::optional<int> march;

  bool operator==(const FusionRequest&) const = default;
};

struct ScheduleRequest {
  ScheduleParts plain;
  FusionRequest fusion;
};

// From text such as "lanes=4,tile=4x2,group=4x32,fuse=4,fused.tile=2x4".
[[nodiscard]] Result<ScheduleRequest> parse_schedule(std::string_view text);

// Text that parse_schedule reads.
std::string to_string(const Schedule& schedule, int rank);
std::string to_string(const Fusion& fusion, int rank);

}  // namespace kernport::codegen

#include "codegen/schedule/schedule.hpp"

#include <bit>
#include <charconv>

#include "support/fail.hpp"

namespace kernport::codegen {
namespace {

constexpr int max_tile_rows = 256;
constexpr int max_resident = 16;
constexpr int max_prefetch = 1 << 20;
constexpr int max_group_side = 1 << 24;
constexpr std::string_view fused_prefix = "fused.";

// Removes and returns all before the first separator.
std::string_view take_until(std::string_view& text, std::string_view separators) {
  const std::string_view head = text.substr(0, text.find_first_of(separators));
  text.remove_prefix(std::min(text.size(), head.size() + 1));
  return head;
}

Result<std::vector<int>> parse_sizes(std::string_view key, std::string_view text, int least,
                                     int most, std::size_t longest) {
  std::vector<int> sizes;
  std::string_view rest = text;
  do {
    const std::string_view word = take_until(rest, "xX");
    int size = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), size);
    if (error != std::errc() || end != word.data() + word.size() || size < least || size > most ||
        sizes.size() == longest)
      return refuse("the schedule's '{}' is '{}', and must be {} from {} to {}", key, text,
                    longest == 1 ? "a whole number" : "up to four sizes, such as 4x2, each", least,
                    most);
    sizes.push_back(size);
  } while (!rest.empty());
  return sizes;
}

Result<> parse_part(std::string_view key, std::string_view value, ScheduleParts& request) {
  const std::string_view part = key.substr(key.starts_with(fused_prefix) ? fused_prefix.size() : 0);
  if (part == "lanes") {
    KERNPORT_LET(sizes, parse_sizes(key, value, 1, max_lanes, 1));
    if (key == part && !std::has_single_bit(static_cast<unsigned>(sizes[0])))
      return refuse("the schedule's 'lanes' is {}, and must be a power of two", value);
    request.lanes = sizes[0];
  } else if (part == "tile") {
    KERNPORT_LET(sizes, parse_sizes(key, value, 1, max_tile_rows, max_rank));
    std::int64_t rows = 1;
    for (const int size : sizes) rows *= size;
    if (rows > max_tile_rows)
      return refuse("the schedule's tile has {} rows, and may have {}", rows, max_tile_rows);
    request.tile = sizes;
  } else if (part == "group") {
    KERNPORT_LET(sizes, parse_sizes(key, value, 1, max_group_side, max_rank));
    request.group = sizes;
  } else if (part == "resident") {
    KERNPORT_LET(sizes, parse_sizes(key, value, 0, max_resident, 1));
    request.resident = sizes[0];
  } else if (part == "prefetch") {
    KERNPORT_LET(sizes, parse_sizes(key, value, 0, max_prefetch, 1));
    request.prefetch = sizes[0];
  } else if (part == "stream" || part == "split") {
    KERNPORT_LET(sizes, parse_sizes(key, value, 0, 1, 1));
    (part == "stream" ? request.stream : request.split) = sizes[0] == 1;
  } else {
    return refuse(
        "a schedule has no '{}': its parts are lanes, tile, group, resident, prefetch, stream and "
        "split, the same after 'fused.', fused.march and fuse",
        key);
  }
  return {};
}

Result<> parse_entry(std::string_view key, std::string_view value, ScheduleRequest& request) {
  FusionRequest& fusion = request.fusion;
  if (key == "fuse") {
    KERNPORT_LET(sizes, parse_sizes(key, value, 1, max_fused_steps, 1));
    fusion.steps = sizes[0];
  } else if (key == "fused.march") {
    KERNPORT_LET(sizes, parse_sizes(key, value, 1, max_group_side, 1));
    fusion.march = sizes[0];

  } else {
    return parse_part(key, value, key.starts_with(fused_prefix) ? fusion.parts : request.plain);
  }
  return {};
}

std::string join(const PerAxis<int>& sizes, int count, int first = 0) {
  std::string text = std::to_string(sizes[first]);
  for (int axis = first + 1; axis < count; ++axis) text += fmt::format("x{}", sizes[axis]);
  return text;
}

}  // namespace

Result<ScheduleRequest> parse_schedule(std::string_view text) {
  ScheduleRequest request;
  while (!text.empty()) {
    std::string_view entry = take_until(text, ", ");
    if (entry.empty()) continue;
    const std::string_view key = take_until(entry, "=");
    KERNPORT_TRY(parse_entry(key, entry, request));
  }
  return request;
}

std::string to_string(const Schedule& schedule, int rank) {
  std::string text = fmt::format("lanes={},group={}", schedule.lanes, join(schedule.group, rank));
  if (schedule.tile != Schedule().tile)
    text += fmt::format(",tile={}", join(schedule.tile, rank - 1));
  if (schedule.resident != 0) text += fmt::format(",resident={}", schedule.resident);
  if (schedule.prefetch != 0) text += fmt::format(",prefetch={}", schedule.prefetch);
  if (schedule.split) text += ",split=1";
  return schedule.stream ? text.append(",stream=1") : text;
}

std::string to_string(const Fusion& fusion, int rank) {
  const Schedule& schedule = fusion.schedule;
  std::string text = fmt::format("fuse={},fused.lanes={},fused.group={}", fusion.steps,
                                 schedule.lanes, join(schedule.group, rank, rank > 1 ? 1 : 0));
  if (rank > 1) text += fmt::format(",fused.tile={}", join(schedule.tile, rank - 1));
  if (schedule.resident != 0) text += fmt::format(",fused.resident={}", schedule.resident);
  if (schedule.split) text += ",fused.split=1";
  if (fusion.march != 0) text += fmt::format(",fused.march={}", fusion.march);
  return text +
         fmt::format(",fused.prefetch={},fused.stream={:d}", schedule.prefetch, schedule.stream);
}

}  // namespace kernport::codegen

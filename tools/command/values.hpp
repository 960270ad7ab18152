// The values of flags, in the ways that people type them.
#pragma once

#include <cstdint>
#include <kernport/simulation.hpp>
#include <string>
#include <string_view>

#include "commands.hpp"

namespace kernport::command {

// 64x64, 64X64, 64×64, 64,64, (64, 64) or [64, 64].
[[nodiscard]] Result<Shape> parse_shape(const std::string& text);

// 1000, 1_000, 1e3 or 0x3e8.
[[nodiscard]] Result<std::uint64_t> parse_steps(const std::string& text);

// The same, but at least 1. `flag` is for the message.
[[nodiscard]] Result<std::uint64_t> parse_interval(const std::string& text, std::string_view flag);

// In seconds. A flag with no value reads "true", and gives 0.
[[nodiscard]] Result<double> parse_budget(const std::string& text);

// The schedule's text, with what --fuse adds to it.
[[nodiscard]] Result<std::string> parse_schedule(const ScheduleFlags& flags);

// Expands a leading "~/", which few shells do after a "=".
[[nodiscard]] std::string with_home(std::string path);

struct Assignment {
  std::string name;
  std::string value;
};

// NAME=VALUE. `flag` and `example` are for the message.
[[nodiscard]] Result<Assignment> parse_assignment(std::string_view text, std::string_view flag,
                                                  std::string_view example);

// For a parameter or a state of this type: an integer exactly, a real rounded once.
[[nodiscard]] Result<kernport_scalar> parse_setting(const Assignment& setting, kernport_type type);

}  // namespace kernport::command

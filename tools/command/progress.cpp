// Draws the progress bar.
#include "progress.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "console.hpp"
#include "platform/terminal.hpp"

namespace kernport::command {
namespace {

constexpr const char* erase_to_line_end = "\x1b[K";

std::string duration_text(double seconds) {
  if (seconds < 0.9995) return fmt::format("{:.3g} ms", seconds * 1e3);
  if (seconds < 120) return fmt::format("{:.3g} s", seconds);
  if (seconds < 7200) return fmt::format("{:.0f} min", seconds / 60);
  return fmt::format("{:.1f} h", seconds / 3600);
}

}  // namespace

void ProgressMeter::update(std::uint64_t done) {
  const Clock::time_point previous = std::exchange(updated_, Clock::now());
  if (done == 0)
    before_part_ = done_;
  else
    seconds_ += std::chrono::duration<double>(updated_ - previous).count();
  done_ = before_part_ + done;
  if (const int width = platform::terminal_width(); width != 0 && total_ != 0) draw_bar(width);
}

void ProgressMeter::erase_bar() {
  if (bar_shown_) tell(fmt::format("\r{}", erase_to_line_end));
  bar_shown_ = false;
}

std::string ProgressMeter::summary(std::uint64_t fused) const {
  if (done_ == 0) return "0 steps";
  return fmt::format("{} step{} in {}, {}{}", done_, done_ == 1 ? "" : "s", duration_text(seconds_),
                     rate(), fused == 0 ? "" : fmt::format(", {} steps fused", fused));
}

std::string ProgressMeter::rate() const {
  constexpr std::array prefixes = {"", "k", "M", "G", "T"};
  double scaled = cells_ * static_cast<double>(done_) / std::max(seconds_, 1e-9);
  std::size_t prefix = 0;
  for (; scaled >= 999.5 && prefix + 1 < prefixes.size(); ++prefix) scaled /= 1000;
  return fmt::format("{:.3g} {}cell/s", scaled, prefixes[prefix]);
}

void ProgressMeter::draw_bar(int width) {
  const double share = static_cast<double>(done_) / static_cast<double>(total_);
  const int length = std::clamp(width - 56, 10, 40);
  std::string line = fmt::format("{:3}% [{:<{}}] {}/{}", static_cast<int>(100 * share),
                                 std::string(static_cast<std::size_t>(share * length), '#'), length,
                                 done_, total_);
  if (done_ != 0)
    line += fmt::format("  {}  {} left", rate(), duration_text(seconds_ / share - seconds_));
  // A line that wrapped could not be drawn over.
  tell(fmt::format("\r{}{}", line.substr(0, width - 1), erase_to_line_end));
  bar_shown_ = true;
}

}  // namespace kernport::command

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

}  // namespace

std::string duration_text(double seconds) {
  if (seconds < 0.9995) return fmt::format("{:.3g} ms", seconds * 1e3);
  if (seconds < 120) return fmt::format("{:.3g} s", seconds);
  if (seconds < 7200) return fmt::format("{:.0f} min", seconds / 60);
  return fmt::format("{:.1f} h", seconds / 3600);
}

void Bar::draw(std::uint64_t done, std::uint64_t total, std::string_view caption) {
  const int width = platform::terminal_width();
  if (width == 0 || total == 0) return;
  const double share = static_cast<double>(done) / static_cast<double>(total);
  const int length = std::clamp(width - 56, 10, 40);
  const std::string line =
      fmt::format("{:3}% [{:<{}}] {}", static_cast<int>(100 * share),
                  std::string(static_cast<std::size_t>(share * length), '#'), length, caption);
  // A line that wrapped could not be drawn over.
  tell(fmt::format("\r{}{}", line.substr(0, width - 1), erase_to_line_end));
  is_shown_ = true;
}

void Bar::erase() {
  if (!std::exchange(is_shown_, false)) return;
  tell("\r");
  tell(erase_to_line_end);
}

void ProgressMeter::update(std::uint64_t done) {
  const Clock::time_point previous = std::exchange(updated_, Clock::now());
  if (done == 0)
    before_part_ = done_;
  else
    seconds_ += std::chrono::duration<double>(updated_ - previous).count();
  done_ = before_part_ + done;
  std::string caption = fmt::format("{}/{}", done_, total_);
  if (done_ != 0) {
    const double to_go = static_cast<double>(total_ - done_) / static_cast<double>(done_);
    caption += fmt::format("  {}  {} left", rate(), duration_text(seconds_ * to_go));
  }
  bar_.draw(done_, total_, caption);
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

}  // namespace kernport::command

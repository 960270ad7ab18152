// Times the steps of a run, and shows a bar while they last if standard error is a terminal.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>

namespace kernport::command {

class ProgressMeter {
 public:
  ProgressMeter(double cells, std::uint64_t total) : cells_(cells), total_(total) {}

  // A run may come in parts. Each counts from 0, and the clock stands still between them.
  void update(std::uint64_t done);
  void erase_bar();

  // Such as "1000 steps in 1.25 s, 107 Gcell/s, 996 steps fused".
  std::string summary(std::uint64_t fused) const;

 private:
  using Clock = std::chrono::steady_clock;

  std::string rate() const;
  void draw_bar(int width);

  double cells_;
  std::uint64_t total_;
  Clock::time_point updated_;
  std::uint64_t before_part_ = 0;
  std::uint64_t done_ = 0;
  double seconds_ = 0;
  bool bar_shown_ = false;
};

}  // namespace kernport::command

// Times a run or a tuning, and shows a bar while it lasts if standard error is a terminal.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

namespace kernport::command {

// One line that is drawn over and over, and erased in the end.
class Bar {
 public:
  Bar() = default;
  Bar(const Bar&) = delete;
  Bar& operator=(const Bar&) = delete;
  ~Bar() { erase(); }

  void draw(std::uint64_t done, std::uint64_t total, std::string_view caption);
  void erase();

 private:
  bool is_shown_ = false;
};

// Such as "1.25 s".
std::string duration_text(double seconds);

class ProgressMeter {
 public:
  ProgressMeter(double cells, std::uint64_t total) : cells_(cells), total_(total) {}

  // A run may come in parts. Each counts from 0, and the clock stands still between them.
  void update(std::uint64_t done);
  void erase_bar() { bar_.erase(); }

  // Such as "1000 steps in 1.25 s, 107 Gcell/s, 996 steps fused".
  std::string summary(std::uint64_t fused) const;

 private:
  using Clock = std::chrono::steady_clock;

  std::string rate() const;

  double cells_;
  std::uint64_t total_;
  Clock::time_point updated_;
  std::uint64_t before_part_ = 0;
  std::uint64_t done_ = 0;
  double seconds_ = 0;
  Bar bar_;
};

}  // namespace kernport::command

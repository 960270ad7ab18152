// The trace that KERNPORT_TRACE names: spans of time on tracks, in the JSON that Perfetto reads.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

namespace kernport::runtime::trace {

using Clock = std::chrono::steady_clock;
using Track = std::uint32_t;

struct Label {
  std::string_view category;  // a literal, such as "compile"
  std::string name;
  std::string detail = {};
};

bool is_on();

// A track whose name is "KIND NUMBER", followed by any detail.
Track add_track(std::string_view kind, std::string_view detail = {}) noexcept;
void add_span(Track track, const Label& label, Clock::time_point start,
              Clock::time_point end) noexcept;

// Its own life, on the calling thread's track. It does nothing while tracing is off.
class Span {
 public:
  explicit Span(Label label) : label_(std::move(label)) {}
  Span(const Span&) = delete;
  Span& operator=(const Span&) = delete;
  ~Span();

 private:
  Label label_;
  Clock::time_point start_ = Clock::now();
};

}  // namespace kernport::runtime::trace

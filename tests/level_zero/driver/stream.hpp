// Commands that were submitted, run as late and as far out of order as the specification allows:
// only when the host waits for them, other streams first, and backwards between barriers. So a
// missing wait gives a wrong result every time.
#pragma once

#include <deque>
#include <vector>

#include "driver.hpp"

namespace kernport::test::ze {
class Stream;
}

struct _ze_event_handle_t {
  // Runs what leads to the event. False if that needs the host, or is not submitted yet.
  bool reach();

  ze_event_pool_handle_t pool = nullptr;
  std::uint32_t place = 0;
  bool happened = false;
  kernport::test::ze::Stream* raiser = nullptr;
  int uses = 0;  // by commands that have not run
  int polls = 0;
};

namespace kernport::test::ze {

struct Command {
  ze_event_handle_t wait = nullptr;  // holds back this command and all later ones
  bool is_barrier = false;
  Work work = {};
  ze_event_handle_t signal = nullptr;  // follows this command, but no earlier one
};

class Stream {
 public:
  void submit(Command command);
  void run_until(const _ze_event_handle_t& goal);
  [[nodiscard]] bool is_idle() const { return waiting_.empty() && started_.empty(); }

 private:
  void run(Command command);

  std::deque<Command> waiting_;
  std::vector<Work> started_;
  bool is_running_ = false;
};

}  // namespace kernport::test::ze

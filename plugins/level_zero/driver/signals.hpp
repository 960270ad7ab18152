// Level Zero's events, which come in pools of a fixed size and are dear to make. So they are
// reused.
#pragma once

#include <deque>
#include <mutex>

#include "api.hpp"

namespace kernport::level_zero {

struct Slot {
  [[nodiscard]] Result<bool> happened() const;
  [[nodiscard]] Result<> reset() const;
  // Appends the command that makes it happen, which waits for nothing.
  [[nodiscard]] Result<> raise_in(List list) const;

  Owned<ze_event_handle_t> event;
  std::uint64_t* stamp;  // room for the device's clock, in host memory
};

// The last holder gives the slot back, so a signal must be held while any command names it.
using Signal = std::shared_ptr<const Slot>;

class Signals {
 public:
  Signals(ze_context_handle_t context, ze_device_handle_t device)
      : context_(context), device_(device) {}

  // One that has not happened.
  [[nodiscard]] Result<Signal> take();

 private:
  struct Pool {
    Owned<ze_event_pool_handle_t> handle;
    Allocation stamps;
  };

  Result<> add_slot();

  ze_context_handle_t context_;
  ze_device_handle_t device_;
  std::mutex mutex_;
  std::vector<Pool> pools_;
  std::deque<Slot> slots_;
  std::vector<const Slot*> idle_;
};

}  // namespace kernport::level_zero

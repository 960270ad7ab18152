// Whether a device can still be called. Every status that its plugin returns passes through here.
#pragma once

#include <atomic>
#include <mutex>

#include "runtime/loader/backend.hpp"
#include "runtime/loader/host.hpp"

namespace kernport::runtime {

class Health {
 public:
  explicit Health(const Backend& backend) : backend_(backend), epoch_(backend.epoch()) {}

  Epoch epoch() const { return epoch_; }

  // Ask before taking any lock, which a fork may have left taken.
  [[nodiscard]] Result<> usable() const {
    if (has_ended(epoch_)) return backend_.out_of_reach();
    if (lost_.load(std::memory_order_acquire)) return Failure(loss_);
    return {};
  }

  // Like from_plugin, and remembers the loss of the device.
  [[nodiscard]] Result<> check(kernport_status status) {
    if (status == KERNPORT_OK) return {};
    Error error = take_plugin_error(status);
    if (error.status == Status::device_lost) {
      std::call_once(first_loss_, [&] { loss_ = error; });
      lost_.store(true, std::memory_order_release);
    }
    return Failure(std::move(error));
  }

 private:
  const Backend& backend_;
  const Epoch epoch_;
  std::atomic<bool> lost_ = false;
  std::once_flag first_loss_;
  Error loss_;
};

}  // namespace kernport::runtime

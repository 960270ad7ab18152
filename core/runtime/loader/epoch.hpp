// Notices when drivers pass out of reach: in the child of a fork, which lacks their threads, and
// while the process exits, when they may already have shut down.
#pragma once

#include <atomic>
#include <cstdint>

#include "platform/process.hpp"

namespace kernport::runtime {

// Each fork and each step of exiting begins a new epoch. A driver, and every handle from it, may
// be called only in the epoch in which it was started.
using Epoch = std::uint32_t;
inline std::atomic<Epoch> current_epoch = 1;

inline bool has_ended(Epoch epoch) {
  return epoch != current_epoch.load(std::memory_order_relaxed) || platform::threads_were_ended();
}

// Why a driver whose epoch has ended cannot be used. The text lives as long as the process.
const char* why_epoch_ended();

void watch_for_fork();
// Ends the epoch before any exit handler that exists by now can run. Call it after a driver may
// have registered its own.
void watch_for_exit();

// Keeps for good an object that cannot be destroyed, where a leak checker still finds it.
void abandon(const void* object) noexcept;

template <class T>
void delete_within(Epoch epoch, T* object) noexcept {
  if (has_ended(epoch)) return abandon(object);
  delete object;
}

}  // namespace kernport::runtime

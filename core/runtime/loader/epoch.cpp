// Counts the epochs.
#include "runtime/loader/epoch.hpp"

#include <cstdlib>
#include <new>

namespace kernport::runtime {
namespace {

std::atomic<bool> exiting = false;

// A list with no lock, since a fork may have left any lock taken.
struct Abandoned {
  const void* object;
  Abandoned* next;
};
std::atomic<Abandoned*> abandoned = nullptr;

}  // namespace

const char* why_epoch_ended() {
  if (exiting || platform::threads_were_ended()) return "the process is exiting";
  return "it was started before a fork, and this is the child: fork before opening a device, or "
         "start the child with exec";
}

void watch_for_fork() {
  [[maybe_unused]] static const bool once = platform::call_after_fork([] { ++current_epoch; });
}

void watch_for_exit() {
  std::atexit([] {
    exiting = true;
    ++current_epoch;
  });
}

void abandon(const void* object) noexcept {
  if (auto* node = new (std::nothrow) Abandoned{object, nullptr})
    node->next = abandoned.exchange(node);
}

}  // namespace kernport::runtime

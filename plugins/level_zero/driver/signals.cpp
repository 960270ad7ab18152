#include "signals.hpp"

namespace kernport::level_zero {

Result<bool> Slot::happened() const {
  const ze_result_t code = api().zeEventQueryStatus(event.get());
  if (code == ZE_RESULT_NOT_READY) return false;
  KERNPORT_TRY(check("query an event", code));
  return true;
}

Result<> Slot::reset() const {
  return check("reset an event", api().zeEventHostReset(event.get()));
}

Result<> Slot::raise_in(List list) const {
  return check("record an event", api().zeCommandListAppendSignalEvent(list, event.get()));
}

Result<Signal> Signals::take() {
  std::unique_lock lock(mutex_);
  if (idle_.empty()) KERNPORT_TRY(add_slot());
  const Slot* const taken = idle_.back();
  idle_.pop_back();
  lock.unlock();

  const Signal signal(taken, [this](const Slot* slot) {
    const std::lock_guard returning(mutex_);
    idle_.push_back(slot);
  });
  KERNPORT_TRY(signal->reset());
  return signal;
}

Result<> Signals::add_slot() {
  constexpr std::string_view action = "create an event";
  constexpr std::uint32_t pool_size = 256;
  if (slots_.size() == pools_.size() * pool_size) {
    const ze_event_pool_desc_t about{.stype = ZE_STRUCTURE_TYPE_EVENT_POOL_DESC,
                                     .flags = ZE_EVENT_POOL_FLAG_HOST_VISIBLE,
                                     .count = pool_size};
    KERNPORT_LET(pool, create<ze_event_pool_handle_t>(action, api().zeEventPoolCreate, context_,
                                                      &about, 1U, &device_));
    KERNPORT_LET(stamps, allocate_on_host(context_, pool_size * sizeof(std::uint64_t)));
    idle_.reserve(slots_.size() + pool_size);  // so that giving back cannot fail
    pools_.push_back({std::move(pool), std::move(stamps)});
  }
  // With the host's scope, the device's caches are flushed before a signal, and dropped after a
  // wait.
  const ze_event_desc_t about{.stype = ZE_STRUCTURE_TYPE_EVENT_DESC,
                              .index = static_cast<std::uint32_t>(slots_.size() % pool_size),
                              .signal = ZE_EVENT_SCOPE_FLAG_HOST,
                              .wait = ZE_EVENT_SCOPE_FLAG_HOST};
  const Pool& pool = pools_.back();
  KERNPORT_LET(event,
               create<ze_event_handle_t>(action, api().zeEventCreate, pool.handle.get(), &about));
  slots_.push_back(
      {std::move(event), static_cast<std::uint64_t*>(pool.stamps.get()) + about.index});
  idle_.push_back(&slots_.back());
  return {};
}

}  // namespace kernport::level_zero

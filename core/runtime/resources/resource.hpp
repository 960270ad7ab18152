// What buffers, modules and events share: they belong to a device, and queued work uses them.
#pragma once

#include "runtime/device.hpp"

namespace kernport::runtime {

// The part that is the same for every kind.
class DeviceObject {
 public:
  explicit DeviceObject(kernport_device& owner) : device(Ref<kernport_device>::share(&owner)) {}

  void note_use(const Timeline& timeline) {
    if ((users_.load(std::memory_order_relaxed) & timeline.bit) == 0) users_ |= timeline.bit;
  }
  QueueSet users() const { return users_; }

  const Ref<kernport_device> device;

 private:
  std::atomic<QueueSet> users_ = 0;
};

template <class Derived>
class Resource : public Counted<Derived>, public DeviceObject {
 public:
  explicit Resource(kernport_device& owner) : DeviceObject(owner) {}

  // What keeping it alive costs the device.
  std::uint64_t device_bytes() const { return 0; }

  // Deletes it now, or once the queues that have used it have caught up.
  static void dispose(Derived* resource) noexcept {
    if (has_ended(resource->device->health.epoch())) return abandon(resource);
    std::unique_ptr<Derived> owner(resource);
    const QueueSet users = resource->users();
    if (users == 0) return;
    try {
      const std::shared_ptr<void> shared = std::move(owner);
      resource->device->in_flight.keep(shared, resource->device_bytes(), users);
    } catch (const std::bad_alloc&) {
      abandon(owner.release());
    }
  }
};

}  // namespace kernport::runtime

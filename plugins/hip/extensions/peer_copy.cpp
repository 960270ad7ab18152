// "peer_copy/1". Where two GPUs have no direct path, the runtime goes through the host.
#include <kernport/sdk/extensions/peer_copy.hpp>

#include "extensions.hpp"

namespace kernport::hip {
namespace {

Result<> copy(Queue& queue, Buffer& to, std::uint64_t to_offset, Buffer& from,
              std::uint64_t from_offset, std::uint64_t size) {
  const int target = to.device.ordinal;
  const int source = from.device.ordinal;
  if (target == source || to.pinned.handle != nullptr || from.pinned.handle != nullptr) {
    return queue.copy(to, to_offset, from, from_offset, size);
  }
  constexpr const char* action = "copy between devices";
  KERNPORT_TRY(queue.outside_graphs(action));
  // This fails if the path is open already or does not exist, and the copy works in both cases.
  if (const int peer = target == queue.device.ordinal ? source : target;
      queue.peers.insert(peer).second) {
    static_cast<void>(queue.device.enter(&Api::hipDeviceEnablePeerAccess, peer, 0U));
  }
  return queue.device.call(action, &Api::hipMemcpyPeerAsync, to.pointer(to_offset), target,
                           from.pointer(from_offset), source, size, queue.handle);
}

}  // namespace

sdk::Extension peer_copy_extension() {
  return sdk::make_peer_copy_extension<Queue, Buffer, copy>();
}

}  // namespace kernport::hip

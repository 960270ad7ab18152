#include "grid/split/halo.hpp"

#include "support/log.hpp"
#include "support/text.hpp"

namespace kernport::grid {
namespace {

using Way = codegen::PerAxis<int>;

// Toward each neighbour that may have layers this deep to give.
std::vector<Way> ways_of(const codegen::Depth& depth) {
  std::vector<Way> ways(1);
  for (int axis = 0; axis < codegen::max_rank; ++axis) {
    if (depth[axis] == 0) continue;
    for (Way way : std::vector(ways))
      for (const int side : {-1, 1}) {
        way[axis] = side;
        ways.push_back(way);
      }
  }
  ways.erase(ways.begin());
  return ways;
}

Way opposite_of(Way way) {
  for (int& side : way) side = -side;
  return way;
}

// The layers on that side: the outermost of the member's own cells, or the ghosts beyond them.
codegen::Box layers_toward(const Way& way, codegen::Box own, const codegen::Depth& depth,
                           bool are_ghosts) {
  for (int axis = 0; axis < codegen::max_rank; ++axis) {
    if (way[axis] == 0) continue;
    const std::int64_t face = way[axis] < 0 ? own[axis].first : own[axis].stop;
    const std::int64_t first = (way[axis] < 0) == are_ghosts ? face - depth[axis] : face;
    own[axis] = {first, first + depth[axis]};
  }
  return own;
}

}  // namespace

HaloExchange::~HaloExchange() {
  if (site_.team.is_broken()) keep_for_ever(std::make_shared<Wire>(std::move(wire_)));
}

Result<> HaloExchange::run(const codegen::Shortage& shortage,
                           const std::function<Result<>()>& meanwhile) {
  if (!routes_.contains(shortage)) {
    KERNPORT_LET(planned, plan(shortage));
    KERNPORT_TRY(provide_wire(2 * planned.bytes));
    routes_.emplace(shortage, std::move(planned));
  }
  const Route& route = routes_.at(shortage);
  for (const Parcel& parcel : route.out)
    for (const auto& [field, copy] : parcel.copies)
      KERNPORT_TRY(enqueue_copy(site_, wire_.packed, copy.packed, fields_.arrays()[field]->buffer,
                                copy.spread, copy.size));
  KERNPORT_LET(packed, site_.queue.record());
  // A GPU must not stand idle while we send. A CPU's threads would leave us no core to send with.
  const bool sends_first = !site_.target.machine.is_gpu;
  if (sends_first) KERNPORT_TRY(send(route, packed));
  KERNPORT_TRY(meanwhile());
  if (!sends_first) KERNPORT_TRY(send(route, packed));
  KERNPORT_TRY(site_.team.wait());
  if (wire_.is_staged)
    KERNPORT_TRY(side_queue_.write(wire_.packed, route.bytes,
                                   std::span(wire_.address + route.bytes, route.bytes)));
  for (const Parcel& parcel : route.in)
    for (const auto& [field, copy] : parcel.copies)
      KERNPORT_TRY(enqueue_copy(site_, fields_.arrays()[field]->buffer, copy.spread, wire_.packed,
                                copy.packed, copy.size));
  return {};
}

// Two members can be neighbours in several ways. Each sends in the order of the ways, and receives
// in the order of their opposites, so the messages pair up. Fields that swap have one layout.
Result<HaloExchange::Route> HaloExchange::plan(const codegen::Shortage& shortage) {
  for (const int field : shortage.fields) KERNPORT_TRY(fields_.require(field));
  const codegen::Share& share = *site_.share;
  Route route;
  std::uint64_t offset = 0;
  for (const bool comes_in : {false, true}) {
    route.bytes = offset;
    for (const Way& sent : ways_of(shortage.depth)) {
      const Way way = comes_in ? opposite_of(sent) : sent;
      const std::optional<int> neighbour = share.partition.neighbour_of(site_.team.member(), way);
      if (!neighbour) continue;
      Parcel& parcel = (comes_in ? route.in : route.out).emplace_back(Parcel{*neighbour, offset});
      codegen::Box box = layers_toward(way, share.local.own, shortage.depth, comes_in);
      // Whole rows go with their padding, so that they are one stretch.
      if (const int last = site_.grid.rank - 1; !share.partition.splits(last))
        box[last].stop = site_.grid.row_pitch;
      for (const int field : shortage.fields)
        for (const BoxCopy& copy : copies_of(site_.grid, *fields_.arrays()[field], box, offset))
          parcel.copies.emplace_back(field, copy);
      parcel.size = offset - parcel.offset;
    }
  }
  log(LogLevel::debug, "an exchange sends {} in {} messages", format_bytes(route.bytes),
      route.out.size());
  return route;
}

Result<> HaloExchange::provide_wire(std::uint64_t bytes) {
  if (wire_.packed && wire_.packed.size() >= bytes) return {};
  const Device& device = site_.device;
  const kernport_device_info info = device.info();
  Wire wire{.is_on_device = site_.team.reaches_memory_of(device.backend())};
  if (!wire.is_on_device) {
    if (Result<Buffer> pinned = device.allocate_pinned(bytes))
      wire.pinned = std::move(*pinned);
    else
      wire.plain.resize(bytes);
    wire.address = wire.pinned ? wire.pinned.on_host<std::byte>().data() : wire.plain.data();
    wire.is_staged = !wire.pinned || info.kind != KERNPORT_DEVICE_CPU ||
                     (info.features & KERNPORT_FEATURE_PINNED_ARGUMENTS) == 0;
  }
  KERNPORT_LET(packed, wire.is_on_device || wire.is_staged ? device.allocate(bytes) : wire.pinned);
  wire.packed = std::move(packed);
  if (wire.is_on_device) {
    KERNPORT_LET(native, wire.packed.native());
    wire.address = static_cast<std::byte*>(native);
    // A transport keeps what it has mapped until it ends, which may be after the simulation.
    if (!wire_.packed) keep_for_ever(std::make_shared<Device>(device));
  }
  if (wire.is_staged && !side_queue_) {
    KERNPORT_LET(queue, device.queue());
    side_queue_ = std::move(queue);
  }
  log(LogLevel::info, "ghost layers travel {}",
      wire.is_on_device ? "from device memory" : "through host memory");
  wire_ = std::move(wire);
  return {};
}

// The packing also follows the last exchange's unpacking, so all of the wire is free after it.
Result<> HaloExchange::send(const Route& route, const Event& packed) {
  KERNPORT_TRY(packed.wait());
  if (wire_.is_staged)
    KERNPORT_TRY(side_queue_.read(std::span(wire_.address, route.bytes), wire_.packed));

  const auto messages_of = [&](const std::vector<Parcel>& parcels) {
    std::vector<kernport_message> messages;
    messages.reserve(parcels.size());
    for (const Parcel& parcel : parcels)
      messages.push_back({wire_.address + parcel.offset, parcel.size,
                          static_cast<std::uint32_t>(parcel.member), wire_.is_on_device ? 1U : 0U});
    return messages;
  };
  return site_.team.start(messages_of(route.out), messages_of(route.in));
}

}  // namespace kernport::grid

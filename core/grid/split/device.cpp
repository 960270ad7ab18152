#include "grid/split/device.hpp"

#include <algorithm>

#include "platform/system.hpp"
#include "support/log.hpp"

namespace kernport::grid {
namespace {

struct Offer {
  std::string backend;
  std::uint32_t index = 0;
  std::int32_t priority = 0;
};

// Opening one to see which is the default would give every member a context on that one.
Result<std::vector<Offer>> list_offers(kernport_features features) {
  std::vector<std::string> names = {platform::environment("KERNPORT_BACKEND")};
  if (names.front().empty()) {
    KERNPORT_LET(all, backends());
    names.resize(all.size());
    std::ranges::transform(all, names.begin(), &Backend::name);
  }
  std::vector<Offer> offers;
  for (const std::string& name : names) {
    kernport_device_info info{sizeof info};
    for (std::uint32_t index = 0;
         kernport_backend_describe_device(name.c_str(), index, &info) == KERNPORT_OK; ++index)
      if ((features & ~info.features) == 0) offers.push_back({name, index, info.priority});
  }
  return offers;
}

}  // namespace

Result<Device> open_device_in_turn(kernport_features features, std::uint32_t turn) {
  if (!platform::environment("KERNPORT_DEVICE").empty())
    return Device::open({.features = features});
  KERNPORT_LET(offers, list_offers(features));
  if (offers.empty()) return Device::open({.features = features});  // which says why
  const Offer best = std::ranges::max(offers, {}, &Offer::priority);
  std::erase_if(offers, [&](const Offer& offer) {
    return offer.backend != best.backend || offer.priority != best.priority;
  });
  const Offer& own = offers[turn % offers.size()];
  log(LogLevel::info, "member {} of this machine takes device {} of {}", turn, own.index,
      own.backend);
  return Device::open({own.backend, std::to_string(own.index), features});
}

}  // namespace kernport::grid

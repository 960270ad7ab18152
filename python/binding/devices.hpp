// Python's Device. There is one object for each, and it lasts until the process ends.
#pragma once

#include <memory>

#include "common.hpp"

namespace kernport::python {

struct Lane;

// DLPack's numbers.
enum Place : std::int32_t { on_host = 1, on_cuda = 2, on_opencl = 4, on_rocm = 10, elsewhere = 12 };

struct Machine {
  static Machine& of(const Device& device);
  // By KERNPORT_BACKEND, or else the best.
  static Machine& usual();
  // Such as "cuda:1".
  static Machine& named(const std::string& name);
  // The one that DLPack means.
  static Machine& at(Place place, std::int32_t ordinal);

  const std::shared_ptr<Lane>& own_lane();

  Device device;
  kernport_device_info info;
  Place place = elsewhere;
  std::int32_t ordinal = 0;  // among its backend's devices
  std::shared_ptr<Lane> lane = {};
};

}  // namespace kernport::python

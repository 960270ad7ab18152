// What the tests of fusing and of tuning share.
#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <kernport/runtime/cache.hpp>

#include "kernels/harness.hpp"
#include "support/temporary_directory.hpp"
#include "support/variables.hpp"

namespace kernport::test {

inline constexpr std::string_view smoothing = R"(
  field u, next : f32[2]
  param rate = 0.2
  boundary u = periodic
  kernel seed { u = f32((index(0) * 37 + index(1) * 11) % 64) }
  kernel smooth { next = u + rate * (u[-1,0] + u[1,0] + u[0,-1] + u[0,1] - 4 * u) }
  kernel measure { reduce peak = max(u) }
  init { seed }
  step { smooth; swap u, next }
  finish { measure })";

inline std::vector<float> floats_of(const Simulation& simulation, const std::string& field) {
  return unwrap(simulation.read<float>(field));
}

inline bool have_same_fields(const Simulation& a, const Simulation& b) {
  return floats_of(a, "u") == floats_of(b, "u") && floats_of(a, "next") == floats_of(b, "next");
}

inline std::ptrdiff_t count_cached(std::string_view prefix) {
  return std::ranges::count_if(unwrap(cache_entries()), [&](const CacheEntry& entry) {
    return entry.name.starts_with(prefix);
  });
}

// The policy is the same on every device, so it is tested on the one that is always there.
class OnTheCpu : public DeviceTest {
 protected:
  ~OnTheCpu() override {
    set_variable("KERNPORT_CACHE_DIR", shared_cache_);
    if (device()) {
      EXPECT_OK(device().limit_pool(0));
    }
  }

  const std::string& backend() const override { return backend_names.front(); }
  Simulation load(const Shape& shape, const std::string& schedule = {},
                  std::string_view text = smoothing) const {
    return simulate(device(), text, shape, schedule);
  }

  void use_an_empty_cache() const { set_variable("KERNPORT_CACHE_DIR", own_cache_.path()); }
  const std::filesystem::path& own_cache() const { return own_cache_.path(); }

  void leave_memory(std::uint64_t bytes) const {
    unwrap(device().trim_pool());
    unwrap(device().limit_pool(unwrap(device().pool()).used_bytes + bytes));
  }

 private:
  static std::string variable(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
  }

  std::string shared_cache_ = variable("KERNPORT_CACHE_DIR");
  TemporaryDirectory own_cache_;
};

}  // namespace kernport::test

#include "grid/site.hpp"

#include <algorithm>

namespace kernport::grid {

Result<> provide_zeros(const Site& site, Buffer& buffer, std::uint64_t bytes) {
  if (buffer) return {};
  KERNPORT_LET(fresh, site.device.allocate(bytes));
  KERNPORT_TRY(site.queue.fill(fresh, 0, bytes, std::uint32_t{0}));
  buffer = std::move(fresh);
  return {};
}

Result<std::uint64_t> memory_left(const Site& site) {
  KERNPORT_TRY(site.queue.finish());
  KERNPORT_LET(pool, site.device.pool());
  const std::uint64_t allowed = pool.limit_bytes - std::min(pool.used_bytes, pool.limit_bytes);
  const Result<std::uint64_t> available = site.device.free_memory();
  return available ? std::min(allowed, *available + pool.idle_bytes) : allowed;
}

}  // namespace kernport::grid

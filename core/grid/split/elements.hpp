// Copies between a split field and host memory that holds some of its elements in C order.
#pragma once

#include "grid/site/site.hpp"

namespace kernport::grid {

// Whether any of these elements are the member's own.
bool owns_any(const Site& site, int components, std::int64_t first, std::int64_t count);

// Keeps those that are the member's own. The others take no part.
[[nodiscard]] Result<> upload_own(const Site& site, const Array& to, std::int64_t first,
                                  std::span<const std::byte> from);

// All members call it with the same elements, and only the leader's `to` is filled.
[[nodiscard]] Result<> collect(const Site& site, const Array& from, std::int64_t first,
                               std::int64_t count, std::byte* to);

}  // namespace kernport::grid

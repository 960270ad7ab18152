// The one hash of the format: XXH64 with the seed 0.
#pragma once

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cstdint>
#include <span>
#include <string_view>

namespace kernport::checkpoint {

class Checksum {
 public:
  Checksum() { XXH64_reset(&state_, 0); }

  void add(std::span<const std::byte> bytes) { XXH64_update(&state_, bytes.data(), bytes.size()); }
  std::uint64_t value() const { return XXH64_digest(&state_); }

 private:
  XXH64_state_t state_{};
};

inline std::uint64_t checksum_of(std::string_view text) {
  return XXH64(text.data(), text.size(), 0);
}

}  // namespace kernport::checkpoint

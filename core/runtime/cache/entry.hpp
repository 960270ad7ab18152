// The bytes of an entry: the format's name, a checksum of the key and the rest, a label of three
// strings that end in a zero, and the binary.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "runtime/cache/cache.hpp"

namespace kernport::runtime {

std::string print_entry(std::string_view key, const CacheLabel& label, const std::string& binary);

// Nothing if the entry is damaged, or is that of another key.
std::optional<std::string_view> binary_in(std::string_view entry, std::string_view key);

// Needs only the start of the entry, and so cannot check it. Empty for a file in another format.
CacheLabel label_in(std::string_view entry);

}  // namespace kernport::runtime

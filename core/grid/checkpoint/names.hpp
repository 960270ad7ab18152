// The names of a checkpoint's files. No other file in its directory is ever touched.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace kernport::checkpoint {

inline constexpr std::string_view manifest_name = "kernport-checkpoint.txt";
inline constexpr std::string_view draft_name = "kernport-checkpoint.new";
inline constexpr std::string_view lock_name = "kernport-checkpoint.lock";

// A generation counts the attempts to save, so that no name comes twice. Fields and records go by
// number, since file systems disagree on letter case, length and Unicode.
std::string field_piece_name(std::uint64_t generation, std::size_t field, std::size_t rank);
std::string record_piece_name(std::uint64_t generation, std::size_t record);

// None unless it is the name of a piece.
std::optional<std::uint64_t> generation_of(std::string_view name);

}  // namespace kernport::checkpoint

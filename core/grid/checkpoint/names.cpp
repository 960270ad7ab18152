#include "grid/checkpoint/names.hpp"

#include <fmt/core.h>

#include <array>
#include <charconv>

namespace kernport::checkpoint {

std::string field_piece_name(std::uint64_t generation, std::size_t field, std::size_t rank) {
  return fmt::format("kernport-{}-field-{}-rank-{}.npy", generation, field, rank);
}

std::string record_piece_name(std::uint64_t generation, std::size_t record) {
  return fmt::format("kernport-{}-record-{}.npy", generation, record);
}

std::optional<std::uint64_t> generation_of(std::string_view name) {
  std::array<std::uint64_t, 3> numbers{};
  const char* const end = name.data() + name.size();
  const char* at = name.data();
  for (std::uint64_t& number : numbers) {
    while (at != end && (*at < '0' || *at > '9')) ++at;
    at = std::from_chars(at, end, number).ptr;
  }
  const auto [generation, which, rank] = numbers;
  if (name == field_piece_name(generation, which, rank) ||
      name == record_piece_name(generation, which))
    return generation;
  return std::nullopt;
}

}  // namespace kernport::checkpoint

// A module is a header of five words, and instructions that each begin with their length and code.
#include "spirv.hpp"

#include <fmt/format.h>

#include <cstring>

namespace kernport::level_zero {
namespace {

constexpr std::size_t word_size = 4;
constexpr std::size_t header_words = 5;
constexpr std::uint32_t magic_number = 0x07230203;
constexpr std::uint32_t op_entry_point = 15;
constexpr std::uint32_t op_capability = 17;
constexpr std::uint32_t op_function = 54;
constexpr std::uint32_t op_function_end = 56;
constexpr std::uint32_t capability_float64 = 10;

// Zero beyond the end.
std::uint32_t word_at(std::string_view bytes, std::size_t index) {
  std::uint32_t word = 0;
  if (bytes.size() / word_size > index) std::memcpy(&word, &bytes[index * word_size], word_size);
  return word;
}

std::string_view after_words(std::string_view bytes, std::size_t count) {
  return bytes.substr(std::min(count * word_size, bytes.size()));
}

}  // namespace

bool Spirv::begins(std::string_view bytes) { return word_at(bytes, 0) == magic_number; }

Result<Spirv> Spirv::read(std::string_view bytes) {
  Spirv found;
  std::vector<std::uint32_t> undefined;  // the ids of kernels whose functions have not come yet
  bool in_function = false;
  std::string_view rest = after_words(bytes, header_words);
  while (const std::size_t size = (word_at(rest, 0) >> 16) * word_size) {
    if (size > rest.size()) break;
    const std::string_view instruction = rest.substr(0, size);
    rest.remove_prefix(size);
    switch (word_at(instruction, 0) & 0xffff) {
      case op_capability: found.needs_f64 |= word_at(instruction, 1) == capability_float64; break;
      case op_entry_point: {
        const std::string_view name = after_words(instruction, 3);
        found.kernels.emplace_back(name.substr(0, name.find('\0')));
        undefined.push_back(word_at(instruction, 2));
        break;
      }
      case op_function:
        in_function = true;
        std::erase(undefined, word_at(instruction, 2));
        break;
      case op_function_end: in_function = false; break;
      default: break;
    }
  }
  if (!found.kernels.empty() && rest.empty() && undefined.empty() && !in_function) return found;
  return sdk::fail(Status::bad_input,
                   "the level_zero backend cannot load SPIR-V that is truncated, or has no kernel");
}

Failure Spirv::lack_of_f64(std::string_view name, std::string_view target) const {
  return sdk::fail(Status::unsupported,
                   fmt::format("{} needs f64, which {} lacks (its kernels: {})", name, target,
                               fmt::join(kernels, ", ")));
}

}  // namespace kernport::level_zero

// Entries of the cache. The input is tried as an entry, and as what follows a right checksum.
#include "fuzz/target.hpp"
#include "runtime/cache/entry.hpp"
#include "runtime/cache/key.hpp"

namespace kernport::fuzz {
namespace {

constexpr std::string_view entry_key = "key";

void check_entry(std::string_view entry, std::string_view binary) {
  const runtime::CacheLabel label = runtime::label_in(entry);
  const std::string printed = print_entry(entry_key, label, std::string(binary));
  require(runtime::binary_in(printed, entry_key) == binary, "a binary reads back");
  // An entry that ends within its label lacks the zeros that printing adds.
  require(printed == entry || binary.empty(), "an entry is its label and its binary");

  require(!runtime::binary_in(entry, "other"), "an entry serves one key");
  require(!runtime::binary_in(entry.substr(0, entry.size() - 1), entry_key), "a cut is noticed");
  std::string damaged(entry);
  damaged[std::hash<std::string_view>()(entry) % entry.size()] ^= 1;
  require(!runtime::binary_in(damaged, entry_key), "a flipped bit is noticed");
}

void fuzz_cache(std::string_view input) {
  runtime::label_in(input);
  if (const auto binary = runtime::binary_in(input, entry_key)) check_entry(input, *binary);

  const std::string sealed =
      "kernport kernel/2\n" + runtime::digest_of({entry_key, input}) + std::string(input);
  const auto binary = runtime::binary_in(sealed, entry_key);
  require(binary.has_value(), "a right checksum is accepted");
  check_entry(sealed, *binary);
}

}  // namespace
}  // namespace kernport::fuzz

KERNPORT_FUZZ(kernport::fuzz::fuzz_cache)

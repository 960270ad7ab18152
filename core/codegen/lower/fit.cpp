#include "codegen/lower/fit.hpp"

#include "support/fail.hpp"

namespace kernport::codegen {
namespace {

// They lie on a thread's stack, of which some systems give a megabyte.
constexpr std::int64_t most_private_bytes = 512 << 10;

std::int64_t bytes_of_arrays(const Function& function, Symbol::Kind kind) {
  std::int64_t bytes = 0;
  for (const Symbol& symbol : function.symbols)
    if (symbol.kind == kind) bytes += bytes_of(symbol);
  return bytes;
}

}  // namespace

Result<> check_fit(const Function& function, const Machine& machine) {
  const std::string& kernel = function.name.user;
  if (function.group_items > machine.max_group_items)
    return fail(Status::unsupported,
                "kernel '{}' has groups of {} items, and the device runs at most {}", kernel,
                function.group_items, machine.max_group_items);
  if (const auto bytes = bytes_of_arrays(function, Symbol::shared); bytes > machine.shared_bytes)
    return fail(Status::unsupported,
                "kernel '{}' needs {} bytes of shared memory, and the device gives a group {}",
                kernel, bytes, machine.shared_bytes);
  if (const auto bytes = bytes_of_arrays(function, Symbol::array); bytes > most_private_bytes)
    return fail(Status::unsupported,
                "kernel '{}' needs {} bytes for its shared arrays and for what its items keep "
                "across barriers, and a thread gives a group {}",
                kernel, bytes, most_private_bytes);
  return {};
}

}  // namespace kernport::codegen

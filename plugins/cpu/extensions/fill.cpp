// "fill/1", on all threads.
#include <kernport/sdk/extensions/fill.hpp>

#include "driver/transfer.hpp"
#include "extensions.hpp"

namespace kernport::cpu {
namespace {

Result<> fill(Queue& queue, Buffer& to, std::uint64_t offset, std::uint64_t size,
              sdk::Pattern pattern) {
  return queue.transfer(
      Transfer::fill(to.data + offset, sdk::repeat<std::uint64_t>(pattern), size));
}

}  // namespace

sdk::Extension fill_extension() { return sdk::make_fill_extension<Queue, Buffer, fill>(); }

}  // namespace kernport::cpu

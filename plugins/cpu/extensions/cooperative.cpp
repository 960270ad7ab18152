// "cooperative/1": an ordinary launch with no more groups than threads.
#include <fmt/core.h>

#include <kernport/sdk/extensions/cooperative.hpp>

#include "extensions.hpp"

namespace kernport::cpu {
namespace {

Result<> launch(Queue& queue, Kernel& kernel, const kernport_launch_shape& shape,
                sdk::Arguments arguments) {
  const std::size_t threads = queue.device.team.size();
  std::uint64_t groups = 1;
  for (const std::uint32_t count : shape.group_count) {
    groups *= count;
    if (groups > threads) {
      return sdk::fail(
          Status::bad_input,
          fmt::format("a cooperative launch can have at most {} groups here, one for each thread",
                      threads));
    }
  }
  return queue.launch(kernel, shape, arguments);
}

}  // namespace

sdk::Extension cooperative_extension() {
  return sdk::make_cooperative_extension<Queue, Kernel, launch>();
}

}  // namespace kernport::cpu

// A kernel runs a whole group on one thread, so a group has one item.
#include "backend.hpp"

namespace kernport::cpu {

Result<kernport_kernel_info> Kernel::describe() {
  return kernport_kernel_info{.max_group_items = 1};
}

}  // namespace kernport::cpu

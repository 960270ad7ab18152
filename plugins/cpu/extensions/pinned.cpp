// "pinned/1": no copy is staged here, so it is ordinary memory.
#include <kernport/sdk/extensions/pinned.hpp>

#include "extensions.hpp"

namespace kernport::cpu {

sdk::Extension pinned_extension() {
  return sdk::make_pinned_extension<Device, Buffer, Buffer::allocate_mapped,
                                    /*kernels_reach_it=*/true>();
}

}  // namespace kernport::cpu

// "borrow/1": a buffer that owns nothing.
#include <kernport/sdk/extensions/borrow.hpp>

#include "extensions.hpp"

namespace kernport::cpu {

sdk::Extension borrow_extension() {
  return sdk::make_borrow_extension<Device, Buffer, Buffer::borrow>();
}

}  // namespace kernport::cpu

// A field as it was at one moment, kept on its device.
#pragma once

#include "grid/files/field.hpp"

namespace kernport::files {

// Any thread may read the result, through that queue, while the simulation goes on.
// Status::out_of_memory if the device has no room for it.
[[nodiscard]] Result<Field> snapshot_of(Field field, const Queue& queue);

}  // namespace kernport::files

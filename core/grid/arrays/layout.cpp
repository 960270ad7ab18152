#include "grid/arrays/layout.hpp"

#include <numeric>
#include <vector>

#include "codegen/schedule/geometry.hpp"
#include "support/fail.hpp"

namespace kernport::arrays {
namespace {

struct Plan {
  View view;
  std::int64_t elements;
};

// Ghosts would shift every row off the alignment that vector loads need, so long rows are padded.
std::int64_t row_alignment(kernport_type type, Numbers shape,
                           const kernport_array_options& options) {
  constexpr std::int64_t line_bytes = 128;
  const std::int64_t line = line_bytes / kernport_type_size(type);
  const bool interleaves = options.components > 1 && options.layout == KERNPORT_ARRAY_OF_STRUCTS;
  return options.ghosts > 0 && !interleaves && shape.back() >= 4 * line ? line : 1;
}

Result<Plan> plan(kernport_type type, Numbers shape, const kernport_array_options& options) {
  KERNPORT_TRY(dense(type, shape));
  const std::int64_t ghosts = options.ghosts;
  std::vector<std::int64_t> stored(shape.begin(), shape.end());
  for (std::int64_t& extent : stored) extent += 2 * ghosts;
  std::int64_t lead = 0;
  if (!shape.empty()) {
    const std::int64_t unit = row_alignment(type, shape, options);
    stored.back() = codegen::divide_up(stored.back(), unit) * unit;
    lead = codegen::divide_up(ghosts, unit) * unit - ghosts;
  }

  const bool leads = options.components > 0 && options.layout == KERNPORT_STRUCT_OF_ARRAYS;
  if (options.components > 0)
    stored.insert(leads ? stored.begin() : stored.end(), options.components);
  KERNPORT_LET(view, dense(type, stored));
  const std::int64_t elements = lead + stretch_of(view).count;
  view.offset = lead;
  for (std::uint32_t axis = 0; axis < shape.size(); ++axis) {
    if (leads) exchange_axes(view, axis, axis + 1);
    view = part_of(view, axis, ghosts, shape[axis]);
    view.ghosts[axis] = ghosts;
  }
  return Plan{view, elements};
}

Result<Buffer> allocate_kind(const Device& device, kernport_memory_kind kind, std::uint64_t bytes) {
  switch (kind) {
    case KERNPORT_MEMORY_DEVICE: return device.allocate(bytes);
    case KERNPORT_MEMORY_PINNED: return device.allocate_pinned(bytes);
    case KERNPORT_MEMORY_MANAGED: return device.allocate_managed(bytes);
    default: return refuse("{} is not a kind of memory", kind);
  }
}

}  // namespace

Result<Allocated> allocate(const Device& device, kernport_type type, Numbers shape,
                           const kernport_array_options& options) {
  if (options.layout > KERNPORT_ARRAY_OF_STRUCTS)
    return refuse("{} is not a layout", options.layout);
  KERNPORT_LET(planned, plan(type, shape, options));
  KERNPORT_LET(buffer,
               allocate_kind(device, options.memory, planned.elements * cell_bytes(planned.view)));
  planned.view.buffer = buffer.get();
  return Allocated{std::move(buffer), planned.view};
}

}  // namespace kernport::arrays

#include "grid/kernels/texture.hpp"

#include <algorithm>
#include <limits>

#include "codegen/lower/texture.hpp"
#include "support/fail.hpp"

namespace kernport::grid {

Result<Texture> Texture::create(const codegen::Program& program, const codegen::Kernel& kernel,
                                const codegen::Argument& argument, const Site& site,
                                std::span<const Array* const> arrays) {
  const codegen::Source& source = kernel.gathered[argument.which];
  const Field& field = program.fields[source.field];
  const codegen::Layout& layout = arrays[source.field]->layout;
  KERNPORT_LET(grid, grid_of(program, site, field.grid));

  // In the image's order of axes. Pitches count bytes.
  ImageFormat format;
  std::array<std::uint64_t, 3> extents = {1, 1, 1};
  std::array<std::uint64_t, 3> pitches = {};
  std::int64_t least_stride = 1;
  for (int at = 0; at < argument.axis; ++at) {
    const std::int64_t extent = grid.shape[grid.rank - 1 - at];
    const std::int64_t stride = extent == 1 ? least_stride : layout.strides[grid.rank - 1 - at];
    if (at == 0 ? stride != 1 : stride < least_stride)
      return refuse(
          "kernel '{}' samples '{}' through a texture, which needs its array in C order with no "
          "gaps within a row: bind such an array, or use sample_linear",
          kernel.name, field.name);
    least_stride = stride * extent;
    extents[at] = static_cast<std::uint64_t>(extent);
    pitches[at] = static_cast<std::uint64_t>(stride) * sizeof(float);
    format.extent[at] = static_cast<std::uint32_t>(
        std::min<std::int64_t>(extent, std::numeric_limits<std::uint32_t>::max()));
  }

  Result<Image> image = site.device.image(format);
  if (!image)
    return fail(image.error().status,
                "kernel '{}' cannot sample '{}' of shape {} through a texture, so use "
                "sample_linear: {}",
                kernel.name, field.name, shape_text(grid.declared_shape()), image.error().message);
  const kernport_address_mode mode = *address_mode_of(kernel, source, argument.axis);
  KERNPORT_LET(view,
               image->texture({KERNPORT_FILTER_LINEAR, mode, codegen::needs_normalised(mode)}));

  Texture texture;
  texture.cells_ = arrays[source.field]->buffer;
  const std::int64_t first = layout.offset + source.component * layout.component_stride;
  texture.place_ = {static_cast<std::uint64_t>(first) * sizeof(float), pitches[1], pitches[2]};
  texture.size_ = {extents[0] * sizeof(float), extents[1], extents[2]};
  if (least_stride != grid.cells()) {
    KERNPORT_LET(packed, site.device.allocate(grid.cells() * sizeof(float)));
    texture.packed_ = std::move(packed);
  }
  texture.image_ = std::move(*image);
  texture.view_ = std::move(view);
  return texture;
}

Result<> Texture::refresh(const Queue& queue) const {
  if (!packed_) return queue.copy(image_, cells_, place_.offset);
  KERNPORT_TRY(queue.copy_box(packed_, {}, cells_, place_, size_));
  return queue.copy(image_, packed_);
}

}  // namespace kernport::grid

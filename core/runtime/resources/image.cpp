// Checks formats and samplings, and the C functions of images and views.
#include "runtime/resources/image.hpp"

#include <array>

#include "support/abi.hpp"
#include "support/fail.hpp"

using namespace kernport;
using namespace kernport::runtime;

namespace {

struct TexelType {
  std::uint32_t bytes;
  bool is_integer;
};

// In the order of kernport_texel_type.
constexpr std::array<TexelType, 8> texel_types = {
    {{4, false}, {2, false}, {1, false}, {2, false}, {1, true}, {2, true}, {4, true}, {4, true}}};

// Also sets to 1 the extents beyond its rank, and channels that are left out.
Result<std::uint64_t> checked_size(kernport_image_format& format) {
  if (format.rank < 1 || format.rank > 3)
    return refuse("an image has 1 to 3 axes, not {}", format.rank);
  format.channels = std::max(format.channels, 1U);
  if (format.channels != 1 && format.channels != 2 && format.channels != 4)
    return refuse("an image has 1, 2 or 4 channels, not {}", format.channels);
  if (format.type >= texel_types.size()) return refuse("there is no texel type {}", format.type);
  std::uint64_t size = std::uint64_t{format.channels} * texel_types[format.type].bytes;
  for (std::uint32_t axis = 0; axis < 3; ++axis) {
    std::uint32_t& extent = format.extent[axis];
    if (axis < format.rank ? extent == 0 : extent > 1)
      return refuse("an image of rank {} cannot have an extent of {} along axis {}", format.rank,
                    extent, axis);
    extent = std::max(extent, 1U);
    if (size > UINT64_MAX / extent) return refuse("the image's size does not fit in 64 bits");
    size *= extent;
  }
  return size;
}

Result<> check_sampling(const kernport_sampling& sampling, const kernport_image_format& format) {
  if (sampling.filter > KERNPORT_FILTER_LINEAR)
    return refuse("there is no filter {}", sampling.filter);
  if (sampling.address_mode > KERNPORT_ADDRESS_MIRROR)
    return refuse("there is no address mode {}", sampling.address_mode);
  if (sampling.address_mode >= KERNPORT_ADDRESS_WRAP && sampling.normalised == 0)
    return refuse("wrapping and mirroring need normalised coordinates");
  if (sampling.filter == KERNPORT_FILTER_LINEAR && texel_types[format.type].is_integer)
    return refuse("the linear filter needs texels that are read as floats, not integers");
  return {};
}

Result<Ref<kernport_image>> create_image(kernport_device& device, kernport_image_format format) {
  KERNPORT_TRY(device.require(device.extensions.image));
  KERNPORT_LET(size, checked_size(format));
  const auto& images = device.extensions.image;
  kernport_plugin_image* created = nullptr;
  KERNPORT_TRY(device.pool.allocate_beside(
      size, [&] { return images->image_create(device.native.get(), &format, &created); }));
  Owned<kernport_plugin_image> native(created, images->image_destroy);
  return make_counted<kernport_image>(device, format, size, std::move(native));
}

Result<Ref<kernport_view>> create_view(kernport_image& image, const kernport_sampling* sampling) {
  kernport_device& device = *image.device;
  KERNPORT_LET(images, device.require(device.extensions.image));
  kernport_plugin_view* created = nullptr;
  KERNPORT_TRY(device.health.check(images->view_create(image.native.get(), sampling, &created)));
  return make_counted<kernport_view>(image,
                                     Owned<kernport_plugin_view>(created, images->view_destroy));
}

}  // namespace

kernport_status kernport_image_create(kernport_device* device, const kernport_image_format* format,
                                      kernport_image** out_image) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(device, format, out_image);
    KERNPORT_LET(wanted, read_struct(format));
    return hand_over(create_image(*device, wanted), out_image);
  });
}

void kernport_image_retain(kernport_image* image) { retain(image); }
void kernport_image_release(kernport_image* image) { release(image); }

kernport_status kernport_image_describe(kernport_image* image, kernport_image_format* out_format) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(image, out_format);
    return fill_struct(out_format, image->format);
  });
}

kernport_status kernport_image_texture(kernport_image* image, const kernport_sampling* sampling,
                                       kernport_view** out_view) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(image, out_view);
    KERNPORT_LET(wanted, read_struct(sampling));
    KERNPORT_TRY(check_sampling(wanted, image->format));
    return hand_over(create_view(*image, &wanted), out_view);
  });
}

kernport_status kernport_image_surface(kernport_image* image, kernport_view** out_view) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(image, out_view);
    return hand_over(create_view(*image, nullptr), out_view);
  });
}

void kernport_view_retain(kernport_view* view) { retain(view); }
void kernport_view_release(kernport_view* view) { release(view); }

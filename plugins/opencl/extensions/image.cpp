// "image/1": a texture is an image with a sampler, and a surface is one without.
#include <fmt/core.h>

#include <array>
#include <kernport/sdk/extensions/image.hpp>

#include "extensions.hpp"

namespace kernport::opencl {
namespace {

using Extent = std::array<std::size_t, 3>;

// In the order of kernport's own numbers.
constexpr std::array<cl_mem_object_type, 3> image_types{
    CL_MEM_OBJECT_IMAGE1D, CL_MEM_OBJECT_IMAGE2D, CL_MEM_OBJECT_IMAGE3D};
constexpr std::array<cl_channel_order, 3> channel_orders{CL_R, CL_RG, CL_RGBA};
constexpr std::array<cl_channel_type, 8> channel_types{
    CL_FLOAT,         CL_HALF_FLOAT,     CL_UNORM_INT8,     CL_UNORM_INT16,
    CL_UNSIGNED_INT8, CL_UNSIGNED_INT16, CL_UNSIGNED_INT32, CL_SIGNED_INT32};
constexpr std::array<cl_addressing_mode, 4> address_modes{
    CL_ADDRESS_CLAMP_TO_EDGE, CL_ADDRESS_CLAMP, CL_ADDRESS_REPEAT, CL_ADDRESS_MIRRORED_REPEAT};
constexpr std::array<cl_filter_mode, 2> filters{CL_FILTER_NEAREST, CL_FILTER_LINEAR};

Result<> check_extent(cl_device_id device, const kernport_image_format& format) {
  constexpr std::array<cl_device_info, 2> flat{CL_DEVICE_IMAGE2D_MAX_WIDTH,
                                               CL_DEVICE_IMAGE2D_MAX_HEIGHT};
  constexpr std::array<cl_device_info, 3> solid{
      CL_DEVICE_IMAGE3D_MAX_WIDTH, CL_DEVICE_IMAGE3D_MAX_HEIGHT, CL_DEVICE_IMAGE3D_MAX_DEPTH};
  for (std::uint32_t axis = 0; axis < format.rank; ++axis) {
    const auto most =
        device_value<std::size_t>(device, format.rank == 3 ? solid[axis] : flat[axis]);
    if (format.extent[axis] <= most) continue;
    return sdk::fail(
        Status::bad_input,
        fmt::format("axis {} of a {}D image has at most {} texels on this device, not {}", axis,
                    format.rank, most, format.extent[axis]));
  }
  return {};
}

// PoCL lists one channel of f16 among its formats, but its kernels read wrong values from it.
bool is_misread(cl_device_id device, const kernport_image_format& format) {
  return format.type == KERNPORT_TEXEL_F16 && format.channels == 1 &&
         device_text(device, CL_DEVICE_VERSION).find("PoCL") != std::string::npos;
}

Result<cl_image_format> texel_of(const Device& device, const kernport_image_format& format) {
  const cl_image_format texel{channel_orders.at(format.channels / 2),
                              channel_types.at(format.type)};
  const auto known =
      list_of<cl_image_format>(api().clGetSupportedImageFormats, device.context.get(),
                               CL_MEM_READ_WRITE, image_types.at(format.rank - 1));
  const bool listed = std::any_of(known.begin(), known.end(), [&](const cl_image_format& each) {
    return each.image_channel_order == texel.image_channel_order &&
           each.image_channel_data_type == texel.image_channel_data_type;
  });
  if (listed && !is_misread(device.id, format)) return texel;
  return sdk::fail(Status::unsupported,
                   fmt::format("this OpenCL device has no {}D images with {} channels of that type",
                               format.rank, format.channels));
}

struct Image {
  static sdk::Made<Image> create(Device& device, const kernport_image_format& format) {
    KERNPORT_TRY(check_extent(device.id, format));
    KERNPORT_LET(texel, texel_of(device, format));
    const Extent extent{format.extent[0], format.extent[1], format.extent[2]};
    KERNPORT_LET(reservation,
                 device.reserve(extent[0] * extent[1] * extent[2] * sdk::texel_bytes(format)));
    cl_image_desc shape{};
    shape.image_type = image_types.at(format.rank - 1);
    shape.image_width = extent[0];
    shape.image_height = extent[1];
    shape.image_depth = extent[2];
    KERNPORT_LET(memory,
                 opencl::create("create an image", api().clCreateImage, device.context.get(),
                                CL_MEM_READ_WRITE, &texel, &shape, nullptr));
    return std::make_unique<Image>(
        Image{device, format.rank, extent, std::move(reservation), std::move(memory)});
  }

  [[nodiscard]] sdk::Made<View> texture(const kernport_sampling& sampling) const {
    KERNPORT_LET(
        sampler,
        opencl::create("create a sampler", api().clCreateSampler, device.context.get(),
                       sampling.normalised != 0 ? CL_TRUE : CL_FALSE,
                       address_modes.at(sampling.address_mode), filters.at(sampling.filter)));
    return std::make_unique<View>(View{memory.get(), std::move(sampler)});
  }

  [[nodiscard]] sdk::Made<View> surface() const {
    if (rank == 3 && !has_extension(device.id, "cl_khr_3d_image_writes")) {
      return sdk::fail(Status::unsupported,
                       "a 3D surface needs cl_khr_3d_image_writes, which this device lacks");
    }
    return std::make_unique<View>(View{memory.get(), nullptr});
  }

  Result<> copy_from(Queue& queue, Buffer& buffer, std::uint64_t offset) const {
    return queue.enqueue("copy to an image", api().clEnqueueCopyBufferToImage, buffer.memory.get(),
                         memory.get(), offset, origin.data(), extent.data());
  }

  Result<> copy_to(Queue& queue, Buffer& buffer, std::uint64_t offset) const {
    return queue.enqueue("copy from an image", api().clEnqueueCopyImageToBuffer, memory.get(),
                         buffer.memory.get(), origin.data(), extent.data(), offset);
  }

  static constexpr Extent origin{};

  Device& device;
  std::uint32_t rank;
  Extent extent;
  Hold reservation;
  Owned<cl_mem> memory;
};

}  // namespace

sdk::Extension image_extension() {
  return sdk::make_image_extension<Device, Queue, Buffer, Image, View>();
}

}  // namespace kernport::opencl

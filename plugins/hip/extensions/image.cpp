// "image/1". Images are HIP arrays, and views their texture and surface objects.
#include <fmt/core.h>

#include <cstring>
#include <kernport/sdk/extensions/image.hpp>

#include "extensions.hpp"

namespace kernport::hip {
namespace {

struct Texel {
  hipChannelFormatKind kind;
  hipTextureReadMode read_mode = hipReadModeElementType;

  [[nodiscard]] bool is_read_as_integer() const {
    return kind != hipChannelFormatKindFloat && read_mode == hipReadModeElementType;
  }
};

Result<Texel> texel_of(kernport_texel_type type) {
  switch (type) {
    case KERNPORT_TEXEL_F32:
    case KERNPORT_TEXEL_F16: return Texel{hipChannelFormatKindFloat};
    case KERNPORT_TEXEL_UNORM8:
    case KERNPORT_TEXEL_UNORM16:
      return Texel{hipChannelFormatKindUnsigned, hipReadModeNormalizedFloat};
    case KERNPORT_TEXEL_U8:
    case KERNPORT_TEXEL_U16:
    case KERNPORT_TEXEL_U32: return Texel{hipChannelFormatKindUnsigned};
    case KERNPORT_TEXEL_I32: return Texel{hipChannelFormatKindSigned};
    default: return sdk::fail(Status::unsupported, fmt::format("HIP has no texel type {}", type));
  }
}

hipChannelFormatDesc channels_of(const kernport_image_format& format, Texel texel) {
  const auto bits = [&](std::uint32_t channel) {
    return channel < format.channels ? int(8 * sdk::texel_bytes(format) / format.channels) : 0;
  };
  return {bits(0), bits(1), bits(2), bits(3), texel.kind};
}

hipTextureDesc sampler_of(const kernport_sampling& sampling, std::uint32_t rank, Texel texel) {
  // In the order of kernport_address_mode.
  constexpr std::array modes{hipAddressModeClamp, hipAddressModeBorder, hipAddressModeWrap,
                             hipAddressModeMirror};
  hipTextureDesc sampler{};
  // A border on an axis that the image lacks could be blended into every texel.
  for (std::uint32_t axis = 0; axis < std::size(sampler.addressMode); ++axis)
    sampler.addressMode[axis] = axis < rank ? modes.at(sampling.address_mode) : hipAddressModeClamp;
  sampler.filterMode =
      sampling.filter == KERNPORT_FILTER_LINEAR ? hipFilterModeLinear : hipFilterModePoint;
  sampler.readMode = texel.read_mode;
  sampler.normalizedCoords = sampling.normalised != 0;
  return sampler;
}

class Image : public Resource<hipArray_t, &Api::hipFreeArray> {
 public:
  Image(const Device& owner, const kernport_image_format& format, Texel texel)
      : Resource(owner), format_(format), texel_(texel) {}

  static sdk::Made<Image> create(Device& device, const kernport_image_format& format) {
    KERNPORT_LET(texel, texel_of(format.type));
    auto image = std::make_unique<Image>(device, format, texel);
    const hipChannelFormatDesc channels = channels_of(format, texel);
    const auto& [width, height, depth] = format.extent;
    KERNPORT_TRY(device.call(
        fmt::format("create an image of {} x {} x {} texels", width, height, depth).c_str(),
        &Api::hipMalloc3DArray, &image->handle, &channels,
        hipExtent{width, format.rank > 1 ? height : 0, format.rank > 2 ? depth : 0},
        hipArraySurfaceLoadStore));
    return image;
  }

  [[nodiscard]] sdk::Made<View> texture(const kernport_sampling& sampling) const {
    if (sampling.filter == KERNPORT_FILTER_LINEAR && texel_.is_read_as_integer()) {
      return sdk::fail(Status::bad_input, "a linear filter needs texels that are read as floats");
    }
    const hipTextureDesc sampler = sampler_of(sampling, format_.rank, texel_);
    return view("create a texture", &Api::hipCreateTextureObject, &View::texture, &sampler,
                nullptr);
  }

  [[nodiscard]] sdk::Made<View> surface() const {
    return view("create a surface", &Api::hipCreateSurfaceObject, &View::surface);
  }

  Result<> copy_from(Queue& queue, Buffer& buffer, std::uint64_t offset) const {
    return copy("copy to an image", queue, {.srcPtr = rows_at(buffer, offset), .dstArray = handle});
  }

  Result<> copy_to(Queue& queue, Buffer& buffer, std::uint64_t offset) const {
    return copy("copy from an image", queue,
                {.srcArray = handle, .dstPtr = rows_at(buffer, offset)});
  }

 private:
  sdk::Made<View> view(const char* action, auto function, auto object, auto... more) const {
    hipResourceDesc array;
    std::memset(&array, 0, sizeof array);  // all of its union
    array.resType = hipResourceTypeArray;
    array.res.array.array = handle;
    auto made = std::make_unique<View>(device);
    KERNPORT_TRY(device.call(action, function, &(*made.*object).handle, &array, more...));
    return made;
  }

  [[nodiscard]] hipPitchedPtr rows_at(const Buffer& buffer, std::uint64_t offset) const {
    const std::size_t width = format_.extent[0];
    return {buffer.pointer(offset), width * sdk::texel_bytes(format_), width, format_.extent[1]};
  }

  // With an array on one side, the extent counts texels.
  Result<> copy(const char* action, Queue& queue, hipMemcpy3DParms request) const {
    request.extent = {format_.extent[0], format_.extent[1], format_.extent[2]};
    request.kind = hipMemcpyDefault;
    return device.call(action, &Api::hipMemcpy3DAsync, &request, queue.handle);
  }

  kernport_image_format format_;
  Texel texel_;
};

}  // namespace

// Some architectures, such as gfx942, have no samplers.
sdk::Extension image_extension(const Device& device) {
  const bool possible = device.api.release >= 6 &&
                        device.has_attribute(hipDeviceAttributeImageSupport) &&
                        device.has(&Api::hipMalloc3DArray, &Api::hipFreeArray,
                                   &Api::hipCreateTextureObject, &Api::hipDestroyTextureObject,
                                   &Api::hipCreateSurfaceObject, &Api::hipDestroySurfaceObject);
  return sdk::only_if(possible, sdk::make_image_extension<Device, Queue, Buffer, Image, View>());
}

}  // namespace kernport::hip

// Arrays, and the sampler that kernels read them through.
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <vector>

#include "runtime.hpp"

using namespace kernport::test::hip;

struct hipArray {
  [[nodiscard]] std::size_t texel_bytes() const { return std::size_t{channels} * channel_bytes; }
  [[nodiscard]] std::size_t row_at(std::size_t y, std::size_t z) const {
    return (z * extent[1] + y) * extent[0] * texel_bytes();
  }

  hipChannelFormatKind kind;
  unsigned channels;
  unsigned channel_bytes;
  unsigned rank;
  std::array<int, 3> extent;
  bool takes_surfaces;
  std::vector<std::byte> bytes;
};

struct __hip_texture {
  const hipArray& array;
  hipTextureDesc sampler;
};

struct __hip_surface {
  hipArray& array;
};

namespace kernport::test::hip {
namespace {

using Index = std::array<int, 3>;

float from_half(std::uint32_t bits) {
  const int exponent = bits >> 10 & 31;
  const float fraction = bits & 1023;
  const float size =
      exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
  return bits >> 15 != 0 ? -size : size;
}

// Moves the index into the array. False if it lies in the border.
bool address(int& index, int extent, hipTextureAddressMode mode) {
  if (mode == hipAddressModeBorder) return index >= 0 && index < extent;
  if (mode == hipAddressModeMirror) {
    while (index < 0 || index >= extent) index = (index < 0 ? 0 : 2 * extent) - 1 - index;
  }
  if (mode == hipAddressModeWrap) index = (index % extent + extent) % extent;
  index = std::clamp(index, 0, extent - 1);
  return true;
}

// The bits of one channel, as a kernel gets them.
std::uint32_t fetch(const __hip_texture& texture, Index index, unsigned channel) {
  const auto& [array, sampler] = texture;
  for (unsigned axis = 0; axis < array.rank; ++axis)
    if (!address(index[axis], array.extent[axis], sampler.addressMode[axis])) return 0;
  std::uint32_t bits = 0;
  std::memcpy(&bits,
              &array.bytes[array.row_at(index[1], index[2]) + index[0] * array.texel_bytes() +
                           std::size_t{channel} * array.channel_bytes],
              array.channel_bytes);
  if (sampler.readMode == hipReadModeNormalizedFloat)
    return std::bit_cast<std::uint32_t>(float(bits) / float((1 << 8 * array.channel_bytes) - 1));
  const bool is_half = array.kind == hipChannelFormatKindFloat && array.channel_bytes == 2;
  return is_half ? std::bit_cast<std::uint32_t>(from_half(bits)) : bits;
}

// Blends along the first `axes`, from the texel at `low` towards the next.
float blend(const __hip_texture& texture, Index low, const std::array<float, 3>& weights,
            unsigned channel, unsigned axes) {
  if (axes-- == 0) return std::bit_cast<float>(fetch(texture, low, channel));
  const float below = blend(texture, low, weights, channel, axes);
  ++low[axes];
  return std::lerp(below, blend(texture, low, weights, channel, axes), weights[axes]);
}

hipArray& array_of(const hipResourceDesc* resource) {
  require(resource->resType == hipResourceTypeArray, "the resource is no array");
  return *resource->res.array.array;
}

}  // namespace

hipPitchedPtr rows_of(hipArray_t array, std::size_t& out_texel_bytes) {
  out_texel_bytes = array->texel_bytes();
  return {array->bytes.data(), array->row_at(1, 0), 0, static_cast<std::size_t>(array->extent[1])};
}

void sample(void* handle, const float* place, void* out_texel) {
  const auto& texture = *static_cast<hipTextureObject_t>(handle);
  const auto& [array, sampler] = texture;
  const bool is_linear = sampler.filterMode == hipFilterModeLinear;
  Index low{};
  std::array<float, 3> weights{};
  for (unsigned axis = 0; axis < array.rank; ++axis) {
    const float position = place[axis] * float(sampler.normalizedCoords ? array.extent[axis] : 1) -
                           (is_linear ? 0.5F : 0);
    low[axis] = static_cast<int>(std::floor(position));
    weights[axis] = position - std::floor(position);
  }
  std::array<std::uint32_t, 4> texel{};
  for (unsigned channel = 0; channel < array.channels; ++channel) {
    texel[channel] =
        is_linear ? std::bit_cast<std::uint32_t>(blend(texture, low, weights, channel, array.rank))
                  : fetch(texture, low, channel);
  }
  std::memcpy(out_texel, texel.data(), sizeof texel);
}

void paint(void* surface, kp_triple place, const void* texel, unsigned size) {
  hipArray& array = static_cast<hipSurfaceObject_t>(surface)->array;
  std::memcpy(&array.bytes.at(array.row_at(place.y, place.z) + place.x), texel, size);
}

}  // namespace kernport::test::hip

hipError_t hipMalloc3DArray(hipArray_t* array, const hipChannelFormatDesc* texel, hipExtent extent,
                            unsigned flags) {
  return serve([&] {
    require(gpus[current_device()].has_images, "the GPU has no images", hipErrorNotSupported);
    const auto side = [](std::size_t size) { return std::max(static_cast<int>(size), 1); };
    *array = new hipArray{
        .kind = texel->f,
        .channels = static_cast<unsigned>((texel->x + texel->y + texel->z + texel->w) / texel->x),
        .channel_bytes = texel->x / 8U,
        .rank = 1U + (extent.height != 0) + (extent.depth != 0),
        .extent = {side(extent.width), side(extent.height), side(extent.depth)},
        .takes_surfaces = flags == hipArraySurfaceLoadStore};
    (*array)->bytes.resize((*array)->row_at(0, side(extent.depth)), std::byte{0xA5});
  });
}

hipError_t hipFreeArray(hipArray_t array) {
  return serve([&] { delete array; });
}

hipError_t hipCreateTextureObject(hipTextureObject_t* texture, const hipResourceDesc* resource,
                                  const hipTextureDesc* sampler, const hipResourceViewDesc*) {
  return serve([&] {
    const hipArray& array = array_of(resource);
    require(sampler->readMode == hipReadModeElementType || array.channel_bytes < 4,
            "integers of 32 bits cannot be normalised");
    *texture = new __hip_texture{array, *sampler};
  });
}

hipError_t hipDestroyTextureObject(hipTextureObject_t texture) {
  return serve([&] { delete texture; });
}

hipError_t hipCreateSurfaceObject(hipSurfaceObject_t* surface, const hipResourceDesc* resource) {
  return serve([&] {
    require(array_of(resource).takes_surfaces, "the array was not made for surfaces");
    *surface = new __hip_surface{array_of(resource)};
  });
}

hipError_t hipDestroySurfaceObject(hipSurfaceObject_t surface) {
  return serve([&] { delete surface; });
}

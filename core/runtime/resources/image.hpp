// Images, and the views through which kernels read and write them.
#pragma once

#include <kernport/image.h>

#include "runtime/resources/resource.hpp"

struct kernport_image : kernport::runtime::Resource<kernport_image> {
  kernport_image(kernport_device& owner, const kernport_image_format& its_format,
                 std::uint64_t its_size, std::shared_ptr<kernport_plugin_image> created)
      : Resource(owner), format(its_format), size(its_size), native(std::move(created)) {}

  std::uint64_t device_bytes() const { return size; }

  const kernport_image_format format;  // with an extent of 1 beyond its rank
  const std::uint64_t size;            // of its texels, with no gaps
  const std::shared_ptr<kernport_plugin_image> native;
};

// It shares the plugin's image, so work that uses a view need not keep the image too.
struct kernport_view : kernport::runtime::Resource<kernport_view> {
  kernport_view(const kernport_image& of, kernport::runtime::Owned<kernport_plugin_view> created)
      : Resource(*of.device), image(of.native), native(std::move(created)) {}

  const std::shared_ptr<kernport_plugin_image> image;
  const kernport::runtime::Owned<kernport_plugin_view> native;
};

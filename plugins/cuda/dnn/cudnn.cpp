#include "cudnn.hpp"

#include <fmt/core.h>

#include <array>

#include "driver/packages.hpp"
#include "shared/vendor_library.hpp"

namespace kernport::cuda::dnn {
namespace {

int property(const Cudnn& cudnn, libraryPropertyType which) {
  int value = 0;
  cudnn.cudnnGetProperty(which, &value);
  return value;
}

Result<Cudnn> load_cudnn() {
  KERNPORT_LET(found,
               vendor_library::open_first(
                   "cuDNN 9", "KERNPORT_CUDNN",
                   vendor_library::files_named("libcudnn.so.9", package_directories("cudnn", 0)),
                   "install it, as with `pip install nvidia-cudnn-cu13`"));
  const std::string file = found.location();
  KERNPORT_LET(cudnn, sdk::load_symbols<Cudnn>(file));
  if (property(cudnn, MAJOR_VERSION) == CUDNN_MAJOR) return cudnn;
  return sdk::fail(Status::not_found, fmt::format("{} is {}, but must be version {}", file,
                                                  cudnn.name(), CUDNN_MAJOR));
}

}  // namespace

Result<> Cudnn::check(const char* action, cudnnStatus_t code) const {
  if (code == CUDNN_STATUS_SUCCESS) return {};
  std::array<char, 1024> why{};
  cudnnGetLastErrorString(why.data(), why.size());
  Status status = is_unsupported(code) ? Status::unsupported : Status::vendor_failed;
  if (code == CUDNN_STATUS_INTERNAL_ERROR_HOST_ALLOCATION_FAILED ||
      code == CUDNN_STATUS_INTERNAL_ERROR_DEVICE_ALLOCATION_FAILED)
    status = Status::out_of_memory;
  return sdk::fail(status,
                   fmt::format("cuDNN could not {}: {}{}{}", action, cudnnGetErrorString(code),
                               why[0] != '\0' ? ": " : "", why.data()),
                   code);
}

std::string Cudnn::name() const {
  return fmt::format("cuDNN {}.{}.{}", property(*this, MAJOR_VERSION),
                     property(*this, MINOR_VERSION), property(*this, PATCH_LEVEL));
}

const Result<Cudnn>& open_cudnn() { return sdk::once<load_cudnn>(); }

}  // namespace kernport::cuda::dnn

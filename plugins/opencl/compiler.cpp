// The compiler is in the device's driver. With no device, the sources are packed for module_load to
// build, which suits whichever driver the program meets.
#include <fmt/core.h>

#include "backend.hpp"
#include "driver/program.hpp"
#include "shared/opencl_c/dialect.hpp"
#include "shared/opencl_c/source.hpp"

namespace kernport::opencl {
namespace {

using opencl_c::Shuffles;

Shuffles shuffles_of(cl_device_id device) {
  if (has_nvidias_driver(device)) return Shuffles::nvidia;
  if (!has_extension(device, "cl_intel_subgroups") ||
      !has_extension(device, "cl_intel_required_subgroup_size"))
    return Shuffles::none;
  const auto sizes =
      query_list<std::size_t>(api().clGetDeviceInfo, device, CL_DEVICE_SUB_GROUP_SIZES_INTEL);
  return std::count(sizes.begin(), sizes.end(), opencl_c::intel_subgroup_size) != 0
             ? Shuffles::intel
             : Shuffles::none;
}

}  // namespace

sdk::Made<Compiler> Compiler::open(Device* device, const std::string& architecture) {
  if (architecture.empty() || architecture == language_version) {
    return std::make_unique<Compiler>(device);
  }
  return sdk::fail(Status::bad_input,
                   fmt::format("'{}' is not an OpenCL architecture: there is only {}", architecture,
                               language_version));
}

sdk::Dialect Compiler::dialect() const {
  if (device_ == nullptr) return opencl_c::make_dialect({});
  return opencl_c::make_dialect(
      {shuffles_of(device_->id), has_extension(device_->id, "cl_khr_int64_base_atomics")});
}

Result<std::string> Compiler::identity() const {
  std::string identity = Package{}.bytes().append(opencl_c::additions());
  if (device_ == nullptr) return identity;
  auto* const platform = device_value<cl_platform_id>(device_->id, CL_DEVICE_PLATFORM);
  identity += fmt::format("{}\n{}\n", fixed_options(device_->id),
                          query_text(api().clGetPlatformInfo, platform, CL_PLATFORM_VERSION));
  for (const cl_device_info name :
       {CL_DEVICE_VENDOR, CL_DEVICE_NAME, CL_DEVICE_VERSION, CL_DRIVER_VERSION}) {
    identity += device_text(device_->id, name) + '\n';
  }
  return identity;
}

Result<sdk::Compiled> Compiler::compile(const sdk::Source& source) const {
  return link({&source, 1});
}

Result<sdk::Compiled> Compiler::link(std::span<const sdk::Source> sources) const {
  std::vector<Unit> units;
  for (const sdk::Source& source : sources) {
    KERNPORT_LET(text, opencl_c::prepare(source));
    units.push_back({source.name, sdk::as_line(source.options), std::move(text)});
  }
  if (device_ == nullptr) return sdk::Compiled{Package{.units = std::move(units)}.bytes(), ""};
  return compile_program(device_->context.get(), device_->id, units);
}

}  // namespace kernport::opencl

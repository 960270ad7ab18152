// OpenCL C becomes SPIR-V. For a device its driver then makes native code, and for a named
// architecture ocloc does.
#include <fmt/core.h>

#include "backend.hpp"
#include "driver/compilers.hpp"
#include "driver/spirv.hpp"
#include "shared/opencl_c/dialect.hpp"
#include "shared/opencl_c/source.hpp"

namespace kernport::level_zero {
namespace {

constexpr const char* portable_architecture = "spirv";

// Calls `use` with ocloc, or else with Clang.
auto with_front_end(const auto& use) -> decltype(use(*Clang::find())) {
  if (Ocloc::find()) return use(*Ocloc::find());
  if (Clang::find()) return use(*Clang::find());
  return sdk::fail(Status::not_found,
                   fmt::format("to compile for Level Zero, install Intel's ocloc, or clang and "
                               "llvm-spirv: {}; {}",
                               Ocloc::find().error().message, Clang::find().error().message));
}

Result<sdk::Compiled> to_spirv(const sdk::Source& source) {
  KERNPORT_LET(text, opencl_c::prepare(source));
  sdk::Source alone{std::move(text), source.name, source.options};
  std::erase_if(alone.options, [](const auto& option) { return option.starts_with("-ze-"); });
  return with_front_end([&](const auto& front_end) { return front_end.to_spirv(alone); });
}

// Those that are not the preprocessor's.
std::vector<std::string> native_options(std::vector<std::string> options) {
  std::erase_if(options, [](const std::string& option) {
    return !option.starts_with("-cl-") && !option.starts_with("-ze-");
  });
  return options;
}

Result<sdk::Compiled> build_on(const Device& device, const sdk::Source& spirv) {
  KERNPORT_LET(built, Module::build(device, spirv));
  KERNPORT_LET(binary, built->native_binary());
  return sdk::Compiled{std::move(binary), std::move(built->log)};
}

Result<sdk::Compiled> build_for(const std::string& architecture, sdk::Source spirv) {
  if (!Ocloc::find()) {
    return sdk::fail(
        Status::not_found,
        fmt::format("native code for '{}' needs Intel's ocloc, though '{}' does not: {}",
                    architecture, portable_architecture, Ocloc::find().error().message));
  }
  spirv.options.emplace_back(opencl_c::exact_rounding_option);
  Result<sdk::Compiled> built = Ocloc::find()->to_native(spirv, architecture);
  // Only the compiler knows what each architecture has.
  if (built || built.error().log.find("Double type is not supported") == std::string::npos)
    return built;
  KERNPORT_LET(contents, Spirv::read(spirv.text));
  return contents.lack_of_f64(spirv.name, architecture);
}

}  // namespace

sdk::Made<Compiler> Compiler::open(Device* device, const std::string& architecture) {
  if (device != nullptr) return std::make_unique<Compiler>(device, device->gpu.info.architecture);
  if (architecture.starts_with('-'))  // ocloc would take it for an option
    return sdk::fail(Status::bad_input, fmt::format("'{}' is not an architecture", architecture));
  return std::make_unique<Compiler>(nullptr,
                                    architecture.empty() ? portable_architecture : architecture);
}

sdk::Dialect Compiler::dialect() const {
  const bool shuffles = device_ == nullptr || device_->gpu.info.subgroup_size > 1;
  return opencl_c::make_dialect(
      {.shuffles = shuffles ? opencl_c::Shuffles::intel : opencl_c::Shuffles::none,
       .has_64_bit_atomics = device_ == nullptr || device_->gpu.has_64_bit_atomics,
       .has_images = false});
}

Result<std::string> Compiler::identity() const {
  KERNPORT_LET(tools, with_front_end([](const auto& front_end) { return front_end.identity(); }));
  return fmt::format("{}\n{}\n{}\n{}\n{}", tools, architecture_,
                     device_ != nullptr ? device_->gpu.driver_version : "",
                     opencl_c::exact_rounding_option, opencl_c::additions());
}

Result<sdk::Compiled> Compiler::compile(const sdk::Source& source) const {
  KERNPORT_LET(portable, to_spirv(source));
  if (architecture_ == portable_architecture) return std::move(portable);
  const sdk::Source spirv{std::move(portable.binary), source.name, native_options(source.options)};
  KERNPORT_LET(native, device_ ? build_on(*device_, spirv) : build_for(architecture_, spirv));
  return sdk::Compiled{std::move(native.binary), portable.log + native.log};
}

}  // namespace kernport::level_zero

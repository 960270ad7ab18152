// Modules, from SPIR-V or native code, and the kernels in them.
#include <fmt/core.h>

#include "backend.hpp"
#include "driver/spirv.hpp"
#include "shared/opencl_c/source.hpp"

namespace kernport::level_zero {
namespace {

std::string text_of(ze_module_build_log_handle_t log) {
  std::size_t size = 0;
  if (log == nullptr || api().zeModuleBuildLogGetString(log, &size, nullptr) != ZE_RESULT_SUCCESS)
    return {};
  std::string text(size, '\0');
  if (api().zeModuleBuildLogGetString(log, &size, text.data()) != ZE_RESULT_SUCCESS) return {};
  return text.substr(0, text.find('\0'));
}

// SPIR-V has no way to ask for either.
std::string build_flags(const kernport_device_info& info, std::vector<std::string> options) {
  if ((info.features & KERNPORT_FEATURE_EXACT_F32) != 0)
    options.emplace_back(opencl_c::exact_rounding_option);
  if (info.max_buffer_bytes > std::uint64_t{1} << 32)
    options.emplace_back("-ze-opt-greater-than-4GB-buffer-required");
  return sdk::as_line(options);
}

Result<> check_suits(const sdk::Source& spirv, const kernport_device_info& info) {
  KERNPORT_LET(contents, Spirv::read(spirv.text));
  if (!contents.needs_f64 || (info.features & KERNPORT_FEATURE_F64) != 0) return {};
  return contents.lack_of_f64(spirv.name, info.name);
}

}  // namespace

sdk::Made<Module> Module::build(const Device& device, const sdk::Source& binary) {
  const bool is_spirv = Spirv::begins(binary.text);
  if (is_spirv) KERNPORT_TRY(check_suits(binary, device.gpu.info));
  const std::string flags = is_spirv ? build_flags(device.gpu.info, binary.options) : "";
  const ze_module_desc_t about{
      .stype = ZE_STRUCTURE_TYPE_MODULE_DESC,
      .format = is_spirv ? ZE_MODULE_FORMAT_IL_SPIRV : ZE_MODULE_FORMAT_NATIVE,
      .inputSize = binary.text.size(),
      .pInputModule = reinterpret_cast<const std::uint8_t*>(binary.text.data()),
      .pBuildFlags = flags.c_str()};
  ze_module_handle_t built = nullptr;
  ze_module_build_log_handle_t log = nullptr;
  const ze_result_t code =
      api().zeModuleCreate(device.context.get(), device.gpu.handle, &about, &built, &log);
  const Owned<ze_module_build_log_handle_t> owned_log(log);
  if (code == ZE_RESULT_SUCCESS) {
    return std::make_unique<Module>(Module{device, Owned<ze_module_handle_t>(built), text_of(log)});
  }

  Error error = failure((is_spirv ? "build " : "load ") + binary.name, code).value();
  if (!is_spirv && (error.status == Status::compile_failed || error.status == Status::bad_input)) {
    error.status = Status::bad_input;
    error.message += fmt::format(": it is neither SPIR-V nor code for {}", device.gpu.info.name);
  }
  error.log = text_of(log);
  return Failure(std::move(error));
}

Result<std::string> Module::native_binary() const {
  constexpr std::string_view action = "give a module's native code";
  std::size_t size = 0;
  KERNPORT_TRY(check(action, api().zeModuleGetNativeBinary(handle.get(), &size, nullptr)));
  std::string binary(size, '\0');
  auto* const bytes = reinterpret_cast<std::uint8_t*>(binary.data());
  KERNPORT_TRY(check(action, api().zeModuleGetNativeBinary(handle.get(), &size, bytes)));
  return binary;
}

sdk::Made<Kernel> Module::kernel(const std::string& name) const {
  constexpr std::string_view action = "load a kernel";
  const ze_kernel_desc_t named{.stype = ZE_STRUCTURE_TYPE_KERNEL_DESC, .pKernelName = name.c_str()};
  auto created = create<ze_kernel_handle_t>(action, api().zeKernelCreate, handle.get(), &named);
  if (!created) {
    const bool unknown = created.error().vendor_code == ZE_RESULT_ERROR_INVALID_KERNEL_NAME;
    return unknown ? sdk::no_such_kernel(name) : Failure(created.error());
  }
  ze_kernel_properties_t about{ZE_STRUCTURE_TYPE_KERNEL_PROPERTIES};
  KERNPORT_TRY(check(action, api().zeKernelGetProperties(created->get(), &about)));
  const std::uint32_t most = device.gpu.info.max_group_items;
  const std::uint32_t fitting = about.maxSubgroupSize * about.maxNumSubgroups;

  auto found = std::make_unique<Kernel>();
  found->handle = std::move(*created);
  found->name = name;
  found->parameter_count = about.numKernelArgs;
  found->info = {.max_group_items = fitting != 0 ? std::min(fitting, most) : most,
                 .private_bytes = about.privateMemSize + about.spillMemSize,
                 .shared_memory_bytes = about.localMemSize};
  return found;
}

}  // namespace kernport::level_zero

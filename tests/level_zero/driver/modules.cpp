// Modules, kernels and launches.
#include <cstring>
#include <kernport/sdk/files.hpp>
#include <kernport/sdk/library.hpp>
#include <list>

#include "driver.hpp"
#include "translate.hpp"
#include "work_items.hpp"

struct _ze_module_build_log_handle_t {
  std::string text;
};

struct _ze_module_handle_t : kernport::test::ze::Child {
  using Child::Child;
  std::string native;
  kernport::sdk::Library library;
  int kernel_count = 0;
};

struct _ze_kernel_handle_t {
  ze_module_handle_t parent;
  const kernport::test::ze::KernelCode& code;
  std::vector<std::string> arguments;  // local memory is as long as it is asked to be
  kernport::test::ze::Triple group_size = {};
};

namespace kernport::test::ze {
namespace {

using Module = ze_module_handle_t;
using Kernel = ze_kernel_handle_t;

// It ends native code, to tell that from other bytes and from a part of itself.
std::string seal_of(ze_device_handle_t device) { return std::string("code for ") + device->name; }

Result<std::string> native_code(ze_device_handle_t device, const ze_module_desc_t& about) {
  const std::string input(reinterpret_cast<const char*>(about.pInputModule), about.inputSize);
  if (about.format == ZE_MODULE_FORMAT_IL_SPIRV) {
    KERNPORT_LET(library, translate(input, about.pBuildFlags ? about.pBuildFlags : ""));
    return library + seal_of(device);
  }
  if (input.ends_with(seal_of(device))) return input;
  return sdk::fail(Status::bad_input, "that is no " + seal_of(device));
}

Result<sdk::Library> open_code(const std::string& code) {
  KERNPORT_LET(directory, sdk::TemporaryDirectory::create());
  KERNPORT_TRY(sdk::write_file(directory->path() / "module.so", code));
  return sdk::Library::open(directory->path() / "module.so");
}

ze_result_t create_module(ze_context_handle_t context, ze_device_handle_t device,
                          const ze_module_desc_t* about, Module* out,
                          ze_module_build_log_handle_t* out_log) {
  require_type(about, ZE_STRUCTURE_TYPE_MODULE_DESC);
  const Result<std::string> code = native_code(device, *about);
  const Result<sdk::Library> library = code.and_then(open_code);
  if (out_log != nullptr)
    *out_log = new _ze_module_build_log_handle_t{library ? "" : library.error().message};
  if (!library) {
    return about->format == ZE_MODULE_FORMAT_NATIVE ? ZE_RESULT_ERROR_INVALID_NATIVE_BINARY
                                                    : ZE_RESULT_ERROR_MODULE_BUILD_FAILURE;
  }
  *out = new _ze_module_handle_t(context);
  (*out)->native = *code;
  (*out)->library = *library;
  return ZE_RESULT_SUCCESS;
}

void destroy_module(Module built) {
  require(built->kernel_count == 0, "a module is destroyed before its kernels");
  delete built;
}

void give_bytes(std::string_view bytes, std::size_t* size, void* out) {
  if (out != nullptr) bytes.copy(static_cast<char*>(out), *size);
  *size = bytes.size();
}

void get_native_code(Module built, std::size_t* size, std::uint8_t* out) {
  give_bytes(built->native, size, out);
}

void get_log(ze_module_build_log_handle_t log, std::size_t* size, char* out) {
  give_bytes(log->text + '\0', size, out);
}

ze_result_t create_kernel(Module built, const ze_kernel_desc_t* about, Kernel* out) {
  require_type(about, ZE_STRUCTURE_TYPE_KERNEL_DESC);
  const auto* const code = static_cast<const KernelCode*>(
      built->library.symbol((std::string("kernel.") + about->pKernelName).c_str()));
  if (code == nullptr) return ZE_RESULT_ERROR_INVALID_KERNEL_NAME;
  ++built->kernel_count;
  *out = new _ze_kernel_handle_t{built, *code, std::vector<std::string>(code->parameter_count)};
  return ZE_RESULT_SUCCESS;
}

void destroy_kernel(Kernel kernel) {
  --kernel->parent->kernel_count;
  delete kernel;
}

void describe_kernel(Kernel kernel, ze_kernel_properties_t* out) {
  require_type(out, ZE_STRUCTURE_TYPE_KERNEL_PROPERTIES);
  *out = {.stype = out->stype,
          .numKernelArgs = static_cast<std::uint32_t>(kernel->arguments.size()),
          .maxSubgroupSize = subgroup_size,
          .maxNumSubgroups = max_group_items / subgroup_size};
}

ze_result_t set_group_size(Kernel kernel, std::uint32_t x, std::uint32_t y, std::uint32_t z) {
  const std::uint64_t items = std::uint64_t{x} * y * z, required = kernel->code.required_items;
  if (items > max_group_items || (required != 0 && x != required))
    return ZE_RESULT_ERROR_INVALID_GROUP_SIZE_DIMENSION;
  kernel->group_size = {x, y, z};
  return ZE_RESULT_SUCCESS;
}

ze_result_t set_argument(Kernel kernel, std::uint32_t index, std::size_t size, const void* value) {
  if (index >= kernel->arguments.size()) return ZE_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_INDEX;
  const Parameter& parameter = kernel->code.parameters[index];
  const bool fits = parameter.takes == Takes::local_memory
                        ? value == nullptr && size <= local_memory_bytes
                        : value != nullptr && size == parameter.size;
  if (!fits) return ZE_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_SIZE;
  kernel->arguments[index] =
      value ? std::string(static_cast<const char*>(value), size) : std::string(size, '\xCD');
  return ZE_RESULT_SUCCESS;
}

void run_launch(_ze_kernel_handle_t kernel, const Triple& group_count) {
  std::list<Access> opened;
  std::vector<void*> locals(kernel.arguments.size()), places;
  for (std::size_t index = 0; index < kernel.arguments.size(); ++index) {
    void* place = kernel.arguments[index].data();
    const Takes takes = kernel.code.parameters[index].takes;
    if (takes == Takes::local_memory) {
      locals[index] = place;
      place = &locals[index];
    } else if (takes == Takes::address) {
      const void* const address = *static_cast<void**>(place);
      require(address == nullptr || is_allocated(address), "a kernel is given a stray address");
      opened.emplace_back(address, 0);
    }
    places.push_back(place);
  }
  run_groups(group_count, kernel.group_size, [&] { kernel.code.run_item(places.data()); });
}

void append_launch(ze_command_list_handle_t list, Kernel kernel, const ze_group_count_t* count,
                   ze_event_handle_t signal, std::uint32_t wait_count, ze_event_handle_t* waits) {
  require(kernel->group_size[0] != 0 && std::ranges::count(kernel->arguments, "") == 0,
          "a kernel is launched before its group size and arguments are set");
  const Triple groups{count->groupCountX, count->groupCountY, count->groupCountZ};
  append_work(
      list, [groups, as_now = *kernel] { run_launch(as_now, groups); }, signal, wait_count, waits);
}

}  // namespace

void add_modules(ze_dditable_t& tables) {
  tables.Module.pfnCreate = entry<create_module>;
  tables.Module.pfnDestroy = entry<destroy_module>;
  tables.Module.pfnGetNativeBinary = entry<get_native_code>;
  tables.ModuleBuildLog.pfnGetString = entry<get_log>;
  tables.ModuleBuildLog.pfnDestroy = entry<destroy<_ze_module_build_log_handle_t>>;
  tables.Kernel.pfnCreate = entry<create_kernel>;
  tables.Kernel.pfnDestroy = entry<destroy_kernel>;
  tables.Kernel.pfnGetProperties = entry<describe_kernel>;
  tables.Kernel.pfnSetGroupSize = entry<set_group_size>;
  tables.Kernel.pfnSetArgumentValue = entry<set_argument>;
  tables.CommandList.pfnAppendLaunchKernel = entry<append_launch>;
}

}  // namespace kernport::test::ze

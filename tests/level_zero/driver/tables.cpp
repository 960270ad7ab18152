// What the loader asks a driver for. It wants every table, even those that stay empty.
#include <level_zero/zes_ddi.h>
#include <level_zero/zet_ddi.h>

#include "driver.hpp"

namespace {

ze_dditable_t core_tables() {
  using namespace kernport::test::ze;
  ze_dditable_t tables{};
  for (const auto add : {add_devices, add_memory, add_modules, add_lists}) add(tables);
  return tables;
}

zet_dditable_t tool_tables() { return {}; }
zes_dditable_t system_tables() { return {}; }

}  // namespace

#define TABLE(prefix, tables, Name)                                                              \
  ze_result_t prefix##Get##Name##ProcAddrTable(ze_api_version_t, decltype(tables().Name)* out) { \
    *out = tables().Name;                                                                        \
    return ZE_RESULT_SUCCESS;                                                                    \
  }
#define CORE(Name) TABLE(ze, core_tables, Name)
#define TOOL(Name) TABLE(zet, tool_tables, Name)
#define SYSTEM(Name) TABLE(zes, system_tables, Name)

// clang-format off
CORE(CommandList) CORE(CommandQueue) CORE(Context) CORE(Device) CORE(Driver) CORE(EventPool)
CORE(Event) CORE(Fence) CORE(Global) CORE(Image) CORE(Kernel) CORE(Mem) CORE(ModuleBuildLog)
CORE(Module) CORE(PhysicalMem) CORE(Sampler) CORE(VirtualMem)
TOOL(CommandList) TOOL(Context) TOOL(Debug) TOOL(Device) TOOL(Kernel) TOOL(MetricGroup)
TOOL(Metric) TOOL(MetricQueryPool) TOOL(MetricQuery) TOOL(MetricStreamer) TOOL(Module)
SYSTEM(Device) SYSTEM(Diagnostics) SYSTEM(Driver) SYSTEM(Engine) SYSTEM(FabricPort) SYSTEM(Fan)
SYSTEM(Firmware) SYSTEM(Frequency) SYSTEM(Led) SYSTEM(Memory) SYSTEM(PerformanceFactor)
SYSTEM(Power) SYSTEM(Psu) SYSTEM(Ras) SYSTEM(Scheduler) SYSTEM(Standby) SYSTEM(Temperature)
TOOL(TracerExp)
    // clang-format on

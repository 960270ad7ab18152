// What a plugin's table must be for core to use it.
#include "runtime/loader/plugin_table.hpp"

#include "runtime/loader/host.hpp"
#include "runtime/loader/plugin_file.hpp"
#include "support/abi.hpp"
#include "support/fail.hpp"

namespace kernport::runtime {
namespace {

Result<> check_mandatory(const kernport_plugin& table) {
#define KERNPORT_FUNCTION(name) std::pair(#name, table.name != nullptr)
  const auto functions = {
      KERNPORT_FUNCTION(extension),         KERNPORT_FUNCTION(device_count),
      KERNPORT_FUNCTION(device_describe),   KERNPORT_FUNCTION(device_open),
      KERNPORT_FUNCTION(device_close),      KERNPORT_FUNCTION(compiler_open),
      KERNPORT_FUNCTION(compiler_close),    KERNPORT_FUNCTION(compiler_describe),
      KERNPORT_FUNCTION(compiler_identify), KERNPORT_FUNCTION(compile),
      KERNPORT_FUNCTION(buffer_allocate),   KERNPORT_FUNCTION(buffer_free),
      KERNPORT_FUNCTION(module_load),       KERNPORT_FUNCTION(module_unload),
      KERNPORT_FUNCTION(module_kernel),     KERNPORT_FUNCTION(kernel_describe),
      KERNPORT_FUNCTION(queue_create),      KERNPORT_FUNCTION(queue_destroy),
      KERNPORT_FUNCTION(queue_write),       KERNPORT_FUNCTION(queue_read),
      KERNPORT_FUNCTION(queue_copy),        KERNPORT_FUNCTION(queue_launch),
      KERNPORT_FUNCTION(queue_wait),        KERNPORT_FUNCTION(queue_finish),
      KERNPORT_FUNCTION(event_record),      KERNPORT_FUNCTION(event_destroy),
      KERNPORT_FUNCTION(event_query),       KERNPORT_FUNCTION(event_wait)};
#undef KERNPORT_FUNCTION
  for (const auto& [name, present] : functions)
    if (!present) return fail(Status::not_found, "the plugin lacks the function {}", name);
  return {};
}

}  // namespace

Result<kernport_plugin> load_plugin_table(const std::filesystem::path& library) {
  KERNPORT_LET(entry, load_plugin_entry(library));
  const kernport_plugin* theirs = entry(&host());
  if (theirs == nullptr)
    return fail(Status::not_found, "the plugin declines this kernport's ABI, {}.{}",
                KERNPORT_ABI_MAJOR, KERNPORT_ABI_MINOR);
  KERNPORT_LET(table, read_known_members(theirs));
  if (table.abi_major != KERNPORT_ABI_MAJOR)
    return fail(Status::not_found, "the plugin has ABI {}.{}, and this kernport has {}.{}",
                table.abi_major, table.abi_minor, KERNPORT_ABI_MAJOR, KERNPORT_ABI_MINOR);
  KERNPORT_TRY(check_mandatory(table));
  if (table.description == nullptr) table.description = "";
  return table;
}

}  // namespace kernport::runtime

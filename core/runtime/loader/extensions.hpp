// The extensions that core knows, as one device or one compiler has them.
//
//   if (const auto& fill = device.extensions.fill) fill->queue_fill(...);
//   KERNPORT_LET(timing, device.extensions.timing.require());
#pragma once

#include <kernport/extensions/borrow.h>
#include <kernport/extensions/cooperative.h>
#include <kernport/extensions/fill.h>
#include <kernport/extensions/free_memory.h>
#include <kernport/extensions/global.h>
#include <kernport/extensions/graph.h>
#include <kernport/extensions/host_call.h>
#include <kernport/extensions/image.h>
#include <kernport/extensions/kernel_attribute.h>
#include <kernport/extensions/link.h>
#include <kernport/extensions/managed.h>
#include <kernport/extensions/native.h>
#include <kernport/extensions/occupancy.h>
#include <kernport/extensions/peer_copy.h>
#include <kernport/extensions/persisting_cache.h>
#include <kernport/extensions/pinned.h>
#include <kernport/extensions/priority.h>
#include <kernport/extensions/strided_copy.h>
#include <kernport/extensions/template.h>
#include <kernport/extensions/timing.h>
#include <kernport/runtime.h>

#include <kernport/result.hpp>
#include <string>
#include <vector>

namespace kernport::runtime {

class Extensions;

struct Capability {
  const Extensions* owner;
  const char* name;
  const void* table;  // null unless it is whole
  kernport_support support;

  [[nodiscard]] Failure lacking() const;
};

template <class Table>
struct Extension : Capability {
  explicit operator bool() const { return table != nullptr; }
  const Table* operator->() const { return static_cast<const Table*>(table); }

  // The table, or an error that names it.
  [[nodiscard]] Result<const Table*> require() const {
    if (table == nullptr) return lacking();
    return operator->();
  }
};

class Extensions {
  // Before the extensions, whose initialisers use them.
  const kernport_plugin& plugin_;
  kernport_plugin_device* const device_;
  const std::string whose_;
  std::vector<Capability> all_;

  // A table is its size and then its functions, with nothing after them unless `functions` says so.
  template <class Table>
  Extension<Table> look_up(const char* name, kernport_support otherwise = KERNPORT_ABSENT,
                           std::size_t functions = sizeof(Table) / sizeof(void*) - 1) {
    return {add(name, otherwise, sizeof(Table), functions)};
  }
  Capability add(const char* name, kernport_support otherwise, std::size_t size,
                 std::size_t functions);

 public:
  // `device` is null for a compiler on its own. Messages begin with `whose`.
  Extensions(const kernport_plugin& plugin, kernport_plugin_device* device, std::string whose)
      : plugin_(plugin), device_(device), whose_(std::move(whose)) {}
  Extensions(const Extensions&) = delete;
  Extensions& operator=(const Extensions&) = delete;

  // These two take a third party's names too.
  kernport_support support(const char* name) const;
  [[nodiscard]] Result<const void*> require(const char* name) const;

  const std::vector<Capability>& all() const { return all_; }
  [[nodiscard]] Failure lacking(const char* name) const;

#define KERNPORT_EXTENSION(member, table, ...)           \
  const Extension<kernport_##table##_extension> member = \
      look_up<kernport_##table##_extension>(__VA_ARGS__)

  KERNPORT_EXTENSION(borrow, borrow, KERNPORT_BORROW_EXTENSION);
  KERNPORT_EXTENSION(cooperative, cooperative, KERNPORT_COOPERATIVE_EXTENSION);
  KERNPORT_EXTENSION(fill, fill, KERNPORT_FILL_EXTENSION, KERNPORT_EMULATED);
  KERNPORT_EXTENSION(free_memory, free_memory, KERNPORT_FREE_MEMORY_EXTENSION);
  KERNPORT_EXTENSION(global, global, KERNPORT_GLOBAL_EXTENSION);
  KERNPORT_EXTENSION(graph, graph, KERNPORT_GRAPH_EXTENSION, KERNPORT_EMULATED);
  KERNPORT_EXTENSION(host_call, host_call, KERNPORT_HOST_CALL_EXTENSION);
  KERNPORT_EXTENSION(image, image, KERNPORT_IMAGE_EXTENSION);
  KERNPORT_EXTENSION(kernel_attribute, kernel_attribute, KERNPORT_KERNEL_ATTRIBUTE_EXTENSION);
  KERNPORT_EXTENSION(link, link, KERNPORT_LINK_EXTENSION);
  KERNPORT_EXTENSION(managed, managed, KERNPORT_MANAGED_EXTENSION);
  KERNPORT_EXTENSION(native, native, KERNPORT_NATIVE_EXTENSION);
  KERNPORT_EXTENSION(occupancy, occupancy, KERNPORT_OCCUPANCY_EXTENSION);
  KERNPORT_EXTENSION(peer_copy, peer_copy, KERNPORT_PEER_COPY_EXTENSION, KERNPORT_EMULATED);
  KERNPORT_EXTENSION(persisting_cache, persisting_cache, KERNPORT_PERSISTING_CACHE_EXTENSION);
  KERNPORT_EXTENSION(pinned, pinned, KERNPORT_PINNED_EXTENSION, KERNPORT_ABSENT, 1);
  KERNPORT_EXTENSION(priority, priority, KERNPORT_PRIORITY_EXTENSION);
  KERNPORT_EXTENSION(strided_copy, strided_copy, KERNPORT_STRIDED_COPY_EXTENSION,
                     KERNPORT_EMULATED);
  KERNPORT_EXTENSION(templates, template, KERNPORT_TEMPLATE_EXTENSION);
  KERNPORT_EXTENSION(timing, timing, KERNPORT_TIMING_EXTENSION);

#undef KERNPORT_EXTENSION
};

inline Failure Capability::lacking() const { return owner->lacking(name); }

}  // namespace kernport::runtime

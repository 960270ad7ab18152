// An open device: the plugin's handle, and all that core keeps for it.
#pragma once

#include <kernport/runtime.h>

#include "runtime/compiler.hpp"
#include "runtime/health.hpp"
#include "runtime/in_flight.hpp"
#include "runtime/loader/extensions.hpp"
#include "runtime/loader/selection.hpp"
#include "runtime/pool.hpp"
#include "support/counted.hpp"

struct kernport_device : kernport::Counted<kernport_device> {
  kernport_device(const kernport::runtime::Choice& choice, const kernport_plugin& table,
                  kernport::runtime::Owned<kernport_plugin_device> opened,
                  std::shared_ptr<kernport::runtime::Compiler> its_compiler);

  static void dispose(kernport_device* device) noexcept;

  // The table of one of its extensions, if the device can still be called.
  template <class Table>
  [[nodiscard]] kernport::Result<const Table*> require(
      const kernport::runtime::Extension<Table>& extension) const {
    KERNPORT_TRY(health.usable());
    return extension.require();
  }

  kernport::runtime::Backend& backend;
  const kernport_plugin& plugin;
  const kernport_device_info& info;
  // Before the members that must be destroyed while it is open.
  const kernport::runtime::Owned<kernport_plugin_device> native;
  const std::shared_ptr<kernport::runtime::Compiler> compiler;
  const kernport::runtime::Extensions extensions;
  kernport::runtime::Health health;
  kernport::runtime::InFlight in_flight;
  kernport::runtime::Pool pool;
  kernport::runtime::Pool pinned_pool;
};

// A loaded binary and its kernels.
#pragma once

#include <map>
#include <string>

#include "runtime/resources/resource.hpp"

// Part of its module: a reference to a kernel is a reference to the module.
struct kernport_kernel {
  kernport_kernel(kernport_module* owner, std::string its_name, kernport_plugin_kernel* found,
                  const kernport_kernel_info& its_info, std::uint64_t limit)
      : module(owner),
        name(std::move(its_name)),
        native(found),
        info(its_info),
        shared_memory_limit(limit) {}

  kernport_module* const module;
  const std::string name;
  kernport_plugin_kernel* const native;
  const kernport_kernel_info info;
  // The most that a launch may ask for, beyond what the kernel declares.
  std::atomic<std::uint64_t> shared_memory_limit;
};

struct kernport_module : kernport::runtime::Resource<kernport_module> {
  kernport_module(kernport_device& owner, kernport::runtime::Owned<kernport_plugin_module> loaded)
      : Resource(owner), native(std::move(loaded)) {}

  const std::shared_ptr<kernport_plugin_module> native;  // its globals share it
  std::mutex kernels_mutex;
  std::map<std::string, kernport_kernel> kernels;  // those that have been asked for
};

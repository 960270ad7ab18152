// Launchers in C++: a program's kernels as functions of arrays. launcher.h gives the rules.
#pragma once

#include <kernport/launcher.h>

#include <kernport/arrays.hpp>
#include <string>
#include <vector>

namespace kernport {

struct LauncherOptions {
  std::string schedule = {};  // empty: chosen for each kernel
  Module module = {};         // from Program::compile: then nothing is compiled
};

class Launcher : public Handle<Launcher, kernport_launcher, kernport_launcher_retain,
                               kernport_launcher_release> {
 public:
  using Handle::get;

  [[nodiscard]] static Result<Launcher> create(const Program& program, const Device& device,
                                               const LauncherOptions& options = {}) {
    const kernport_launcher_options c_options = {
        sizeof c_options, detail::null_if_empty(options.schedule), options.module.get()};
    return detail::create<Launcher>(kernport_launcher_create, program.get(), device.get(),
                                    &c_options);
  }

  // The kernel, the arrays and the parameters go by the order of the text. An empty Array stands
  // for a field that the kernel does not use. The work is in this queue, and not in the arrays'.
  [[nodiscard]] Result<> enqueue(const Queue& queue, std::uint32_t kernel,
                                 const std::vector<Array>& arrays,
                                 const std::vector<Array::Number>& parameters = {},
                                 std::uint64_t iteration = 0) const {
    std::vector<const kernport_array*> views;
    views.reserve(arrays.size());
    for (const Array& array : arrays) views.push_back(array.buffer() ? array.get() : nullptr);
    const std::vector<kernport_scalar> scalars(parameters.begin(), parameters.end());
    const kernport_kernel_call call = {sizeof call,
                                       kernel,
                                       views.data(),
                                       scalars.data(),
                                       detail::count(views),
                                       detail::count(scalars),
                                       iteration};
    return check(kernport_launcher_enqueue(get(), queue.get(), &call));
  }

  // A reduction or a state, once the queue has finished.
  [[nodiscard]] Result<double> get(const Queue& queue, const std::string& name) const {
    return detail::ask<double>(kernport_launcher_get, get(), queue.get(), name.c_str());
  }
  [[nodiscard]] Result<kernport_scalar> get_scalar(const Queue& queue,
                                                   const std::string& name) const {
    return detail::ask<kernport_scalar>(kernport_launcher_get_scalar, get(), queue.get(),
                                        name.c_str());
  }
};

}  // namespace kernport

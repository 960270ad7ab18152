// A plugin's file, which is loaded when it is first needed and whose driver starts later still.
// Backends are found once, and live as long as the process.
#pragma once

#include <kernport/plugin.h>
#include <kernport/runtime.h>

#include <deque>
#include <map>
#include <mutex>
#include <span>

#include "runtime/loader/discovery.hpp"
#include "runtime/loader/epoch.hpp"

namespace kernport::runtime {

class Backend {
 public:
  explicit Backend(const PluginFile& file);

  const std::string& name() const { return name_; }
  const std::string& path() const { return path_; }

  // Loads the plugin.
  [[nodiscard]] Result<const kernport_plugin*> plugin();
  // Starts its driver too. There is at least one device.
  [[nodiscard]] Result<std::span<const kernport_device_info>> devices();
  // Why `devices` has failed, in a text that lives as long as the process.
  const char* problem() const;

  // The epoch in which the driver was started.
  Epoch epoch() const { return epoch_; }
  // The error of every call once that has ended.
  [[nodiscard]] Failure out_of_reach() const;

  // Drivers register exit handlers as they go, so core renews its own after each of these steps.
  enum class Step { opened_compiler, opened_device, loaded_module, count };
  void reached(Step step);

  // Holds no references: a device takes itself off the list when it closes.
  struct OpenDevices {
    std::mutex mutex;
    std::map<const kernport_device_info*, kernport_device*> devices;
  } open_devices;

 private:
  Result<std::vector<kernport_device_info>> list_devices();
  Failure unavailable(Error reason) const;

  std::string name_;
  std::string path_;
  Result<kernport_plugin> plugin_;
  Result<std::vector<kernport_device_info>> devices_;
  std::atomic<Epoch> epoch_ = 0;
  std::once_flag loaded_, started_, reached_[static_cast<int>(Step::count)];
};

// Sorted by name.
std::deque<Backend>& all_backends();

// In any letter case.
[[nodiscard]] Result<Backend*> find_backend(const std::string& name);

// For a message: the backends that there are, or where none was found.
std::string known_backends();

}  // namespace kernport::runtime

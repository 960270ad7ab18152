// Comes before the plugin's sources in a build for test_waits.py. The one wait whose FILE:LINE is
// in KERNPORT_TEST_REMOVED_WAIT then does nothing.
#pragma once

#include <kernport/sdk/process.hpp>

#include "driver/waits.hpp"

namespace kernport::test {

inline bool is_removed(const char* file, int line) {
  static const std::string removed = sdk::environment("KERNPORT_TEST_REMOVED_WAIT");
  return !removed.empty() && (file + (':' + std::to_string(line))).ends_with(removed);
}

}  // namespace kernport::test

#define KERNPORT_REMOVABLE(wait) \
  (::kernport::test::is_removed(__FILE__, __LINE__) ? ::kernport::Result<>() : (wait))
#define wait_on_host(...) KERNPORT_REMOVABLE(wait_on_host(__VA_ARGS__))
#define wait_in_list(...) KERNPORT_REMOVABLE(wait_in_list(__VA_ARGS__))

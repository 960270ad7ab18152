// A team of threads, which is far cheaper than one of processes.
#pragma once

#include <kernport/team.h>

#include <functional>

namespace kernport::test {

struct Traffic {
  std::uint64_t bytes = 0;
  std::uint64_t on_device = 0;  // messages
  std::uint64_t largest = 0;
};

// Runs `work` on each member at once. An exception fails the test, and abandons the team. So does a
// message that is not of the size that its receiver expects, or that nobody receives.
Traffic run_in_team(int members, const std::function<void(const kernport_team&)>& work,
                    const char* device_backend = nullptr);

}  // namespace kernport::test

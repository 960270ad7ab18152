// The shipped plugin conforms on the test library, and would not without any one of its waits.
#include <gmock/gmock.h>

#include <regex>
#include <set>

#include "conformance/run.hpp"
#include "hip/on_test_library.hpp"

namespace kernport::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

TEST(HipConformance, HoldsWithWavesOf64) {
  const SuiteRun run = run_suite({.device = workbench_on().device});
  EXPECT_EQ(run.failed, 0) << run.output;
  EXPECT_THAT(run.output, Not(HasSubstr("hand-written")));
  EXPECT_THAT(run.output, ContainsRegex("shuffles reach any lane +passed"));
}

TEST(HipConformance, HoldsForShufflesAndReductionsWithWavesOf32) {
  const Device device = workbench_on(TestGpu::gfx1100).device;
  EXPECT_EQ(unwrap(device.compiler()).dialect("subgroup.size"), "32");
  for (const char* check : {"subgroups/", "stencils/reductions"}) {
    const SuiteRun run = run_suite({.only = check, .device = device});
    EXPECT_EQ(run.passed, 1) << run.output;
  }
}

TEST(HipCapabilities, IncludeImagesOnlyWhereTheGpuHasSamplers) {
  const std::string before = "cooperative fill free_memory global graph host_call ";
  const std::string after =
      "managed native occupancy peer_copy pinned priority strided_copy template timing";
  EXPECT_EQ(capability_table(workbench_on().device), before + "image " + after);
  EXPECT_EQ(capability_table(workbench_on(TestGpu::gfx942).device), before + after);
}

struct Wait {
  const char* name;
  const char* check;  // one that needs it
};

constexpr std::array<Wait, 5> waits{{{"hipEventQuery", "queues/an event can be polled"},
                                     {"hipEventSynchronize", "queues/an event can be waited for"},
                                     {"hipStreamSynchronize", "queues/finish waits"},
                                     {"hipStreamWaitEvent", "queues/one waits for another"},
                                     {"dependencies", "graphs/nodes wait for each other"}}};

using LeavingOut = testing::TestWithParam<Wait>;
INSTANTIATE_TEST_SUITE_P(, LeavingOut, testing::ValuesIn(waits),
                         [](const auto& each) { return each.param.name; });

// In a process of its own, since work is then left behind.
TEST_P(LeavingOut, FailsACheck) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto run_without_it = [] {
    const Device device = workbench_on().device;
    setenv("KERNPORT_TEST_HIP_IGNORES", GetParam().name, 1);
    unwrap(conformance::run({.only = GetParam().check, .device = device}, stderr));
    std::_Exit(0);
  };
  EXPECT_EXIT(run_without_it(), testing::ExitedWithCode(0),
              std::string(GetParam().check) + " +failed");
}

// So the library's ignoring a function is the same as the plugin's leaving that one call out.
TEST(HipWaits, AreThoseAndEachHasOneCall) {
  const std::regex call(R"((?:&Api::|api\.|api->)(hip\w*(?:Synchronize|Wait|Query)\w*))");
  std::multiset<std::string> found;
  for (const auto& entry : std::filesystem::recursive_directory_iterator("plugins/hip")) {
    const std::string text = entry.is_regular_file() ? contents_of(entry) : "";
    for (std::sregex_iterator at(text.begin(), text.end(), call), end; at != end; ++at)
      found.insert(at->str(1));
  }
  std::multiset<std::string> tested;
  for (const Wait& wait : waits) tested.insert(wait.name);
  tested.erase("dependencies");
  EXPECT_EQ(found, tested);
}

}  // namespace
}  // namespace kernport::test

// The suite on a simulator that sees stray accesses and data races.
#include "support/oclgrind.hpp"

#include "conformance/run.hpp"

namespace kernport::test {
namespace {

TEST(Oclgrind, FindsNothingWrongInTheSuite) {
  if (!std::filesystem::exists(Oclgrind::driver))
    GTEST_SKIP() << "there is no " << Oclgrind::driver;
  const Oclgrind oclgrind;
  EXPECT_EQ(capability_table(oclgrind.device()),
            "fill ~graph host_call image link native ~peer_copy pinned strided_copy timing");
  const SuiteRun run = run_suite({.device = oclgrind.device()});
  EXPECT_EQ(run.failed, 0) << run.output;
  EXPECT_EQ(oclgrind.complaints(), "");
}

}  // namespace
}  // namespace kernport::test

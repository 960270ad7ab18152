// What each dialect makes of two small programs, so that a change to the generator shows as a diff.
// KERNPORT_RENEW_GOLDEN=1 rewrites the files.
#include <cstdlib>
#include <fstream>
#include <kernport/program.hpp>
#include <sstream>

#include "support/backends.hpp"

namespace kernport::test {
namespace {

std::string contents(const std::string& path) {
  std::stringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

class Golden : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    const Result<Compiler> opened =
        Compiler::open(GetParam(), GetParam() == "cpu" ? "x86-64-v3" : "");
    if (!opened && opened.error().status == Status::not_found)
      GTEST_SKIP() << opened.error().message;
    compiler_ = unwrap(opened);
  }

  std::string emit(const std::string& name, const std::string& schedule = {}) const {
    const Program program = unwrap(Program::parse(contents(folder_ + name + ".kern")));
    return unwrap(program.emit(compiler_, schedule));
  }

  void expect_unchanged(const std::string& name, const std::string& source) const {
    const std::string path = folder_ + name + "." + GetParam() + ".txt";
    if (std::getenv("KERNPORT_RENEW_GOLDEN") != nullptr) std::ofstream(path) << source;
    EXPECT_EQ(source, contents(path));
  }

 private:
  std::string folder_ = "tests/codegen/golden/";
  Compiler compiler_;
};
KERNPORT_ON_EVERY_BACKEND(Golden);

TEST_P(Golden, SourceIsUnchanged) { expect_unchanged("blur", emit("blur")); }

TEST_P(Golden, FusedSourceIsUnchanged) {
  expect_unchanged("drift", emit("drift",
                                 "lanes=1,tile=1,fuse=2,fused.lanes=2,fused.group=32,fused.tile=1,"
                                 "fused.prefetch=0,fused.stream=0"));
}

}  // namespace
}  // namespace kernport::test

// AMD's real hiprtc takes all that the plugin gives it, and the plugin reads what it makes.
#include <gmock/gmock.h>

#include <cstdlib>
#include <kernport/program.hpp>
#include <regex>

#include "conformance/samples.hpp"
#include "driver/platform.hpp"
#include "shared/cuda_family/binary.hpp"
#include "support/random/programs.hpp"
#include "support/results.hpp"

namespace kernport::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

struct Toolchain {
  std::string release;
  std::string architecture;
};

class RealHiprtc : public testing::TestWithParam<Toolchain> {
 protected:
  void SetUp() override {
    const std::string variable = "KERNPORT_TEST_ROCM_" + GetParam().release;
    const char* const rocm = std::getenv(variable.c_str());
    const std::string lack = variable + " is not set: ./test.sh --all installs that ROCm";
    if (rocm == nullptr && std::getenv("CI") != nullptr) FAIL() << lack;
    if (rocm == nullptr) GTEST_SKIP() << lack;
    setenv("ROCM_PATH", rocm, 1);
    compiler = unwrap(Compiler::open("hip", GetParam().architecture));
  }

  std::string sample(const char* name) const { return conformance::find_sample(compiler, name); }

  cuda_family::Binary built(const Build& what) const {
    const Binary binary = unwrap(compiler.build(what));
    return unwrap(
        cuda_family::unpack({reinterpret_cast<const char*>(binary.data()), binary.size()}));
  }

  Compiler compiler;
};

INSTANTIATE_TEST_SUITE_P(, RealHiprtc,
                         testing::Values(Toolchain{"5", "gfx90a"}, Toolchain{"6", "gfx942"},
                                         Toolchain{"6", "gfx1100"}),
                         [](const auto& each) {
                           return "rocm" + each.param.release + "_" + each.param.architecture;
                         });

TEST_P(RealHiprtc, CompilesTheConformanceSamples) {
  for (const char* name : {"global", "barrier"})
    EXPECT_OK(compiler.compile({sample(name)})) << name;
  EXPECT_OK(compiler.compile(conformance::answer_source(sample("answer"))));
  if (GetParam().architecture == "gfx942") return;  // it has no samplers
  EXPECT_OK(compiler.compile({sample("images")}));
}

TEST_P(RealHiprtc, LaysParametersOutAsThePluginReadsThem) {
  const std::string image = built({{{sample("basic")}}}).image;
  EXPECT_OK(hip::check_image(image));
  EXPECT_TRUE(failed_with(hip::check_image(image.substr(0, image.size() - 1)), Status::bad_input));
  const hip::Layout layout = unwrap(hip::layout_of(nullptr, image, "widen"));
  EXPECT_THAT(layout.sizes, ElementsAre(8, 1, 8, 2, 8, 4));
  EXPECT_THAT(layout.offsets, ElementsAre(0, 8, 16, 24, 28, 36));
}

TEST_P(RealHiprtc, NamesInstancesOfTemplates) {
  const auto [image, instances] = built({{{sample("template")}}, {"scale<float, 3>"}});
  EXPECT_THAT(unwrap(hip::layout_of(nullptr, image, instances.at("scale<float, 3>"))).sizes,
              ElementsAre(8));
}

TEST_P(RealHiprtc, GivesItsLogUnderTheSourcesName) {
  const auto compiled =
      compiler.compile({.text = "\n\nno_such_type x;", .name = "../my/\"a\".hip"});
  ASSERT_TRUE(failed_with(compiled, Status::compile_failed, {"../my/\"a\".hip"}));
  EXPECT_THAT(compiled.error().log, HasSubstr("../my/_a_.hip:3:"));
}

TEST_P(RealHiprtc, CompilesAShuffleOfEachType) {
  const std::string shuffle = std::regex_replace(std::string(compiler.dialect("subgroup.shuffle")),
                                                 std::regex(R"(\$(\d))"), "operand$1");
  std::string text(compiler.dialect("prelude"));
  for (const std::string tag : {"i32", "u32", "f32", "i64", "u64", "f64"}) {
    const std::string type(compiler.dialect("type." + tag));
    text += "__global__ void k(" + type + "* out, " + type + " operand0, unsigned operand1) {\n" +
            "  static_assert(__is_same(decltype(" + shuffle + "), " + type + "));\n" +
            "  *out = " + shuffle + ";\n}\n";
  }
  EXPECT_OK(compiler.compile({text}));
}

// One for each type of field, so that every template of the dialect gets its turn.
TEST_P(RealHiprtc, CompilesRandomPrograms) {
  for (std::uint64_t seed = 0; const codegen::Type type : codegen::all_types) {
    Dice dice(++seed);
    const std::string text = random_program(dice, 1, type);
    EXPECT_OK(unwrap(Program::parse(text)).compile(compiler)) << text;
  }
}

}  // namespace
}  // namespace kernport::test

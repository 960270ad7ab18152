// What the benchmarks report and check, on tiny shapes. No test looks at a speed.
#include "bench/bench.hpp"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "bench/acoustic.hpp"
#include "bench/fused.hpp"
#include "bench/transpose.hpp"
#include "support/results.hpp"

namespace kernport::test {
namespace {

using bench::Boundary;
using testing::ElementsAre;

struct Printed {
  Result<> result;
  std::string text;

  nlohmann::json rows() const { return nlohmann::json::parse(text).at("rows"); }
  std::vector<std::string> names() const {
    std::vector<std::string> all;
    for (const auto& row : rows()) all.push_back(row.at("name"));
    return all;
  }
};

// Samples as short as they can be.
Printed run(bench::Options options) {
  options.sample_seconds = 1e-6;
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::tmpfile(), std::fclose);
  Printed printed{bench::run(options, file.get()), ""};
  std::rewind(file.get());
  for (int c = 0; (c = std::fgetc(file.get())) != EOF;) printed.text += static_cast<char>(c);
  return printed;
}

TEST(Bench, MeasuresEveryRowThatSuitsTheShape) {
  const Printed printed = run({.json = true,
                               .only = {"plain", "sum", "launch", "pool", "generator"},
                               .shape = {9, 10, 11},
                               .boundaries = {Boundary::periodic}});
  ASSERT_OK(printed.result);
  EXPECT_THAT(printed.names(),
              ElementsAre("copy", "3d7pt-f32-plain", "3d7pt-f64-plain", "3d27pt-f32-plain",
                          "3d27pt-f64-plain", "3d25pt-f32-plain", "3d25pt-f64-plain", "sum",
                          "launch", "pool", "generator", "first-launch"));
  const nlohmann::json rows = printed.rows();
  for (const auto& row : rows) EXPECT_GT(row.at("value"), 0) << row;

  // An f64 update reads 8 bytes and writes 8.
  const double copy = rows[0]["value"], rate = rows[2]["value"];
  EXPECT_DOUBLE_EQ(rows[2].at("copy_share"), 16 * rate / copy);
}

TEST(Bench, PrintsATableUnderTheDevicesName) {
  const Printed printed = run({.only = {"2d5pt-f32"},
                               .shape = {5, 40},
                               .schedules = {"fuse=3"},
                               .boundaries = {Boundary::periodic}});
  ASSERT_OK(printed.result);
  EXPECT_THAT(printed.text, testing::StartsWith(unwrap(Device::open()).info().name));
  EXPECT_THAT(printed.text,
              testing::ContainsRegex(
                  "\n2d5pt-f32-plain +5x40 +periodic +\\S+ GLUP/s +\\S+% of copy +fuse=3"
                  "\n2d5pt-f32-fused +5x40 +periodic +\\S+ GLUP/s +\\S+ x plain, 3 steps a sweep"));
}

TEST(Bench, ChecksEveryBoundary) {
  EXPECT_OK(run({.only = {"2d5pt-f64-plain"}, .shape = {5, 40}}).result);
  const Printed printed = run({.json = true, .only = {"3d7pt-f32-plain"}, .shape = {3, 5, 9}});
  ASSERT_OK(printed.result);
  for (const int row : {1, 2, 3})
    EXPECT_EQ(printed.rows().at(row).at("boundary"), bench::boundary_names.at(row - 1));
}

TEST(Bench, TimesTheExamplesPlainAndFused) {
  const Printed printed = run({.json = true,
                               .only = {"wave", "fdtd", "gray_scott"},
                               .shape = {12, 40},
                               .schedules = {"fuse=2"}});
  ASSERT_OK(printed.result);
  ASSERT_THAT(printed.names(), ElementsAre("wave-plain", "wave-fused", "fdtd-plain", "fdtd-fused",
                                           "gray_scott-plain", "gray_scott-fused"));
  const nlohmann::json plain = printed.rows()[2], fused = printed.rows()[3];
  EXPECT_FALSE(plain.contains("steps_a_sweep"));
  EXPECT_EQ(fused.at("steps_a_sweep"), 2);
  EXPECT_DOUBLE_EQ(fused.at("gain"), double(fused["value"]) / double(plain["value"]));
}

TEST(Bench, ComparesTheTransposeAndTheShotWithTheCopy) {
  const auto expect_bytes = [](const std::string& name, const Shape& shape, double bytes) {
    const Printed printed = run({.json = true, .only = {name}, .shape = shape});
    ASSERT_OK(printed.result);
    ASSERT_THAT(printed.names(), ElementsAre("copy", name));
    const double copy = printed.rows()[0]["value"], rate = printed.rows()[1]["value"];
    EXPECT_DOUBLE_EQ(printed.rows()[1].at("copy_share"), bytes * rate / copy);
  };
  expect_bytes("transpose", {70, 65}, 8);
  expect_bytes("acoustic", {9, 10, 11}, 20);
}

TEST(Bench, FailsATransposeOrAShotThatIsWrong) {
  const auto spoilt = [](bench::Workload workload, std::string_view right, const char* wrong) {
    workload.text.replace(workload.text.find(right), right.size(), wrong);
    return workload;
  };
  const bench::Rig rig{.sample_seconds = 1e-6};
  const auto unturned = spoilt(bench::transpose_example(), "tile[x, y + row]", "tile[y + row, x]");
  EXPECT_TRUE(failed_with(bench::transpose_rate(rig, unturned, {70, 65}), Status::internal,
                          {"wrong result", "row 0, column 1"}));
  const auto coarser = spoilt(bench::acoustic_example(), "order = 8", "order = 6");
  EXPECT_TRUE(failed_with(bench::acoustic_rate(rig, coarser, {9, 10, 11}, ""), Status::internal,
                          {"wrong result"}));
}

TEST(Bench, TunesFirstIfAskedTo) {
  const Printed printed = run({.only = {"wave-plain"}, .shape = {12, 40}, .tuning_seconds = -1});
  EXPECT_TRUE(failed_with(printed.result, Status::bad_input, {"wave-plain", "tuner's budget"}));
}

TEST(Bench, SaysSoIfStepsWereNotFused) {
  const Printed printed = run({.only = {"wave-fused"}, .shape = {12, 40}, .schedules = {"fuse=1"}});
  EXPECT_THAT(printed.text, testing::ContainsRegex("GLUP/s +not fused"));
}

TEST(Bench, FindsOneBitThatFusedStepsGotWrong) {
  const bench::Workload wave = bench::examples().front();
  const auto start = [&] { return unwrap(bench::start({}, wave, {12, 40}, "", 1)); };
  const Simulation fused = start(), plain = start();
  EXPECT_OK(bench::check_same_bits(fused, plain));
  ASSERT_OK(fused.write_part("next", 479, std::array{-0.0F}));
  EXPECT_TRUE(failed_with(bench::check_same_bits(fused, plain), Status::internal,
                          {"wrong result", "cell 479 of 'next'"}));
}

TEST(Bench, ReportsAScheduleThatFailsAndGoesOn) {
  const Printed printed =
      run({.json = true, .only = {"wave-plain"}, .shape = {12, 40}, .schedules = {"\"?\xff", ""}});
  EXPECT_TRUE(failed_with(printed.result, Status::bad_input, {"1 of 2 rows", "wave-plain"}));
  ASSERT_THAT(printed.names(), ElementsAre("wave-plain", "wave-plain"));
  EXPECT_TRUE(printed.rows()[0].contains("error"));
  EXPECT_TRUE(printed.rows()[1].contains("value"));
}

TEST(Bench, RefusesBadOptionsBeforePrintingAnything) {
  const Printed unknown = run({.only = {"3d8pt"}});
  EXPECT_TRUE(failed_with(unknown.result, Status::bad_input, {"3d8pt", "3d7pt-f32"}));
  EXPECT_EQ(unknown.text, "");
  EXPECT_TRUE(failed_with(run({.shape = {4, 0}}).result, Status::bad_input, {"4x0"}));
  EXPECT_TRUE(failed_with(run({.shape = Shape(3, 1 << 30)}).result, Status::bad_input, {"large"}));
}

TEST(Bench, FailsAKernelThatIsWrongInAnyWay) {
  const std::pair<std::string, std::string> mistakes[] = {
      {"u[0,1]", "u[0,2]"},
      {"= periodic", "= periodic; boundary u axis 0 high = nearest"},
      {"u[-1,0] + u[1,0] + u[0,-1]", "u[-1,0] + (u[1,0] + u[0,-1])"},
      {"init { seed }", ""}};
  for (const auto& [right, wrong] : mistakes) {
    bench::Workload workload = bench::workloads(Boundary::periodic).front();
    workload.text.replace(workload.text.find(right), right.size(), wrong);
    EXPECT_TRUE(failed_with(bench::plain_rate({.sample_seconds = 1e-6}, workload, {5, 40}, ""),
                            Status::internal, {"wrong result"}))
        << wrong;
  }
}

}  // namespace
}  // namespace kernport::test

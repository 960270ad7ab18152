// What the benchmarks report and check, on tiny shapes. No test looks at a speed.
#include "bench/bench.hpp"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "bench/stencil.hpp"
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
  const Printed printed = run({.json = true, .shape = {9, 10, 11}});
  ASSERT_OK(printed.result);
  EXPECT_THAT(printed.names(), ElementsAre("copy", "3d7pt-f32", "3d7pt-f64", "3d27pt-f32",
                                           "3d27pt-f64", "3d25pt-f32", "3d25pt-f64", "sum",
                                           "launch", "pool", "generator", "first-launch"));
  const nlohmann::json rows = printed.rows();
  for (const auto& row : rows) EXPECT_GT(row.at("value"), 0) << row;

  // An f64 update reads 8 bytes and writes 8.
  const double copy = rows[0]["value"], rate = rows[2]["value"];
  EXPECT_DOUBLE_EQ(rows[2].at("copy_share"), 16 * rate / copy);
}

TEST(Bench, PrintsATableUnderTheDevicesName) {
  const Printed printed = run({.only = {"2d5pt-f32"}, .shape = {5, 40}});
  ASSERT_OK(printed.result);
  EXPECT_THAT(printed.text, testing::StartsWith(unwrap(Device::open()).info().name));
  EXPECT_THAT(printed.text,
              testing::ContainsRegex("\n2d5pt-f32 +5x40 +\\S+ GLUP/s +\\S+% of copy\n$"));
}

TEST(Bench, ChecksTheOtherBoundariesToo) {
  for (const Boundary boundary : {Boundary::constant, Boundary::none}) {
    EXPECT_OK(run({.only = {"2d5pt-f64"}, .shape = {5, 40}, .boundary = boundary}).result);
    EXPECT_OK(run({.only = {"3d7pt-f32"}, .shape = {3, 5, 9}, .boundary = boundary}).result);
  }
}

TEST(Bench, ReportsAScheduleThatFailsAndGoesOn) {
  const Printed printed =
      run({.json = true, .only = {"2d5pt-f32"}, .shape = {5, 40}, .schedules = {"\"?\xff", ""}});
  EXPECT_TRUE(failed_with(printed.result, Status::bad_input, {"1 of 3 rows", "2d5pt-f32"}));
  ASSERT_THAT(printed.names(), ElementsAre("copy", "2d5pt-f32", "2d5pt-f32"));
  EXPECT_TRUE(printed.rows()[1].contains("error"));
  EXPECT_TRUE(printed.rows()[2].contains("value"));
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
    EXPECT_TRUE(failed_with(bench::stencil_rate({.sample_seconds = 1e-6}, workload, {5, 40}, ""),
                            Status::internal, {"wrong result"}))
        << wrong;
  }
}

}  // namespace
}  // namespace kernport::test

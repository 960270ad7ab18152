// Runs a test for some seeds on each backend, under names such as seed7_cpu.
//
// KERNPORT_TEST_SEEDS is how many run, and KERNPORT_TEST_FIRST_SEED where they start.
#pragma once

#include <cstdlib>
#include <numeric>

#include "kernels/harness.hpp"

namespace kernport::test {

inline std::vector<std::uint64_t> seed_range(std::uint64_t everyday_count) {
  const auto setting = [](const char* variable, std::uint64_t otherwise) -> std::uint64_t {
    const char* const text = std::getenv(variable);
    return text != nullptr && *text != '\0' ? std::stoull(text) : otherwise;
  };
  std::vector<std::uint64_t> all(setting("KERNPORT_TEST_SEEDS", everyday_count));
  std::iota(all.begin(), all.end(), setting("KERNPORT_TEST_FIRST_SEED", 0));
  return all;
}

inline auto seeds(std::uint64_t everyday_count) {
  return testing::ValuesIn(seed_range(everyday_count));
}

class SeededTest : public DeviceTest,
                   public testing::WithParamInterface<std::tuple<std::uint64_t, std::string>> {
 public:
  static std::string name(const testing::TestParamInfo<ParamType>& each) {
    return "seed" + std::to_string(std::get<0>(each.param)) + "_" + std::get<1>(each.param);
  }

 protected:
  std::uint64_t seed() const { return std::get<0>(GetParam()); }
  const std::string& backend() const override { return std::get<1>(GetParam()); }
  kernport_features features_needed() const override { return exact_arithmetic; }

  // Each in its turn, but f32 and f64 get three turns of the 17.
  static Type type_at(std::uint64_t turn) {
    turn %= 17;
    return codegen::all_types.at(turn < 13 ? turn : 2 + turn % 2);
  }
};

}  // namespace kernport::test

#define KERNPORT_FOR_SEEDS(suite, everyday_count)                                                \
  INSTANTIATE_TEST_SUITE_P(, suite,                                                              \
                           testing::Combine(::kernport::test::seeds(everyday_count),             \
                                            testing::ValuesIn(::kernport::test::backend_names)), \
                           ::kernport::test::SeededTest::name)

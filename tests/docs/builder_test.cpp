// builder.md.
#include <kernport/builder.hpp>

#include "docs/fragment.hpp"

namespace docs {
namespace {

FRAGMENT_TEST(BuildingAStencil, "") {
#include "builder/the-builder.cpp"
  KERNPORT_TRY(sim.write_part("u", 0, std::vector<float>{10}));
  KERNPORT_TRY(sim.run(1));
  KERNPORT_LET(cells, sim.read<float>("u"));
  EXPECT_FLOAT_EQ(cells[0], 6);
  EXPECT_FLOAT_EQ(cells[511], 1);
  return {};
}

FRAGMENT_TEST(ValuesAndPlaces, "") {
  using namespace kernport::build;
  Builder b;
  Field u = b.field("u", i32[1]), v = b.field("v", i32[1]), w = b.field("w", i32[1]);
  KernelBuilder k = b.kernel("k");
  k[u] = 1;
  k[v] = 2;
#include "builder/values-and-places.cpp"
  KERNPORT_LET(sim, b.load({1}));
  KERNPORT_TRY(sim.run(1));
  const auto cell = [&](const char* field) { return unwrap(sim.read<int>(field)).front(); };
  EXPECT_EQ((std::vector{cell("u"), cell("v"), cell("w")}), (std::vector{2, 1, 2}));
  return {};
}

}  // namespace
}  // namespace docs

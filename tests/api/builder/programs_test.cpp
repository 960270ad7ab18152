// The expression builder says what the equivalent text says.
#include <kernport/records.hpp>

#include "api/builder/one_kernel.hpp"

namespace kernport::test {
namespace {

std::vector<unsigned char> bytes_of(const Simulation& sim, const kernport_field_info& field) {
  std::size_t count = std::max(field.components, 1u);
  for (const std::int64_t cells : sim.shape()) count *= cells;
  std::vector<unsigned char> bytes(count * kernport_type_size(field.type));
  unwrap(sim.read(field.name, {field.type, bytes.data(), count}));
  return bytes;
}

void expect_same_bits(const Builder& builder, std::string_view text, const Shape& shape) {
  SCOPED_TRACE(unwrap(builder.text()));
  const Simulation built = unwrap(builder.load(shape)), written = unwrap(load(text, shape));
  unwrap(built.run(3));
  unwrap(written.run(3));
  for (const kernport_field_info& field : written.program().fields())
    EXPECT_EQ(bytes_of(built, field), bytes_of(written, field)) << field.name;
  for (const kernport_scalar_info& total : written.program().reductions())
    EXPECT_EQ(unwrap(built.get(total.name)), unwrap(written.get(total.name))) << total.name;
}

TEST(Builder, PrintsEveryKindOfDeclaration) {
  Builder b;
  const Field u = b.field("u", f32[2]), next = b.field("next", f32[2]), f = b.field("f", f16[2](9));
  const Expr alpha = b.param("alpha", ratio(1, 3)), n = b.param("n", i32, -2);
  b.boundary(every_field, periodic);
  b.boundary({u, next}, axis(0), mirror);
  b.boundary(f(3), axis(1).high(), dirichlet(2 * alpha));
  const KernelBuilder relax = b.kernel("relax", {{1, -1}, {{}, {}, 2}});
  relax[next] = u[{-1, 0}] + alpha * f[std::array{0, 1}](3);
  relax[f(0)] *= n;
  const KernelBuilder measure = b.kernel("measure", {-1, {}});
  measure.reduce("peak", max(u));
  b.init();
  b.step(relax);
  b.step(swap(u, next));
  b.finish(measure);

  EXPECT_EQ(unwrap(b.text()), R"(field u : f32[2]
field next : f32[2]
field f : f16[2](9)
param alpha = 1 / 3
param n : i32 = -2
boundary * = periodic
boundary u, next axis 0 = mirror
boundary f(3) axis 1 high = dirichlet(2 * alpha)

kernel relax over [1:-1, ::2] {
  next = u[-1,0] + alpha * f[0,1](3)
  f(0) *= n
}

kernel measure over [-1, :] {
  reduce peak = max(u)
}

init {  }
step { relax; swap u, next }
finish { measure }
)");
  EXPECT_OK(b.program());
}

TEST(Builder, GivesTheBitsOfTheEquivalentText) {
  Builder b;
  const Field u = b.field("u", f32[2]), next = b.field("next", f32[2]), n = b.field("n", i32[2](2));
  const Expr alpha = b.param("alpha", 0.1);
  b.boundary(u, axis(0), reflect);
  b.boundary(u, axis(1).low(), neumann(0.25));
  b.boundary(u, axis(1).high(), constant(-1));
  b.boundary(n, nearest);

  const KernelBuilder seed = b.kernel("seed");
  seed[u] = sin(2 * pi() * index(0) / extent(0)) + uniform(1) * normal(2);
  seed[n(0)] = floor_div(i32(u * 100), 7) % 5 ^ (~i32(index(1)) << 2);

  const KernelBuilder move = b.kernel("move");
  const Expr slope = u[{1, 0}] - u[{0, -2}];
  move[next] = ratio(-205, 72) * u + alpha * (slope * slope - u[{0, 1}]);
  move[next] += select(slope > 0 && !(u < 0 || false), clamp(slope, 0, 1), -power(slope, 3));
  move[next] -= fma(u, 0.3, min(u, max(slope, iteration())));
  move[n(1)] = (n[{-1, 1}](0) >> 1 | 3) & 14;

  const KernelBuilder measure = b.kernel("measure");
  measure.reduce("total", sum(f64(u)));
  measure.reduce("least", min(u));
  measure.reduce("wrapped", product(n(1) + 1));
  b.init(seed);
  b.step(move, swap(u, next));
  b.finish(measure);

  expect_same_bits(b, R"(
    field u, next : f32[2]
    field n : i32[2](2)
    param alpha = 0.1
    boundary u axis 0 = reflect
    boundary u axis 1 low = neumann(0.25)
    boundary u axis 1 high = constant(-1)
    boundary n = nearest
    kernel seed {
      u = sin(2 * pi * index(0) / extent(0)) + uniform(1) * normal(2)
      n(0) = i32(u * 100) // 7 % 5 ^ ~i32(index(1)) << 2
    }
    kernel move {
      let slope = u[1,0] - u[0,-2]
      next = -205/72 * u + alpha * (slope * slope - u[0,1])
      next += select(slope > 0 and not (u < 0 or false), clamp(slope, 0, 1), -slope ** 3)
      next -= fma(u, 0.3, min(u, max(slope, iteration())))
      n(1) = (n[-1,1](0) >> 1 | 3) & 14
    }
    kernel measure {
      reduce total = sum(f64(u)); reduce least = min(u); reduce wrapped = product(n(1) + 1)
    }
    init { seed }
    step { move; swap u, next }
    finish { measure })",
                   {5, 7});
}

TEST(Builder, PrintsVectorsDifferencesAndGrids) {
  Builder b;
  const Grid coarse = b.grid("coarse", {floor_div(extent(0), 2), floor_div(extent(1), 2)});
  const Field u = b.field("u", f32[2]), s = b.field("s", f32[2](2, 2));
  const Field v = b.field("v", f32[2](2)), e = b.field("e", f32[coarse]);
  const Place rows = b.array("rows", f32[{from_data, extent(coarse, 1)}]);
  const Expr c = b.constant("c", mat({{0, 1}, {-1, 0}}));
  const Expr w = b.constant("w", vec(std::vector{0.5, 0.25}));
  b.boundary(every_field, odd_mirror);
  b.boundary(u, axis(0), odd_mirror(index(1)));
  b.boundary(v, halo);
  b.boundary(e, where(e > 1), constant(0));

  const KernelBuilder k = b.kernel("k").fast();
  const Expr flux = u * w(0);
  k[s] = outer(v, w) + transpose(inverse(matmul(c, c))) * det(c) / trace(c) + grad(v);
  k[s(0, 1)] = flux - flux[{-1, 0}] + (u + 1)[c(1)] + (-v)(1) + c(0, 1);
  k[s(1, 0)] = dot(v, w) + cross(v, w) + norm(v) + len(w) + sum(v) * max(v);
  k[s(0, 0)] = diff(u, 0, {.n = 2, .order = 4, .h = w(1)}) + forward_diff(u, 1);
  k[s(0, 0)] += backward_diff(u, 1) + upwind_diff(u, 0, v(0), {.order = 3}) + laplacian(u);
  k[s(0, 0)] += div(v) + curl(v) + flux_div(face_mean(u) * face_grad(u)) + cell_mean(v)(0);
  k[s(1, 1)] = sample_nearest(e, v) + sample_linear(e, {1.5, u}) + sample_cubic(rows, w);
  k[s(1, 1)] += prolong(e) + rows[{extent(rows, 0) - 1, 2}] + at(v, {0, 0})(1);
  b.kernel("down").on(coarse)[e] = restrict(u, {.factor = 2, .vertex = true});

  EXPECT_EQ(unwrap(b.text()), R"(grid coarse = [extent(0) // 2, extent(1) // 2]
field u : f32[2]
field s : f32[2](2, 2)
field v : f32[2](2)
field e : f32[coarse]
array rows : f32[?, extent(coarse, 1)]
const c = [[0, 1], [-1, 0]]
const w = [0.5, 0.25]
boundary * = odd_mirror
boundary u axis 0 = odd_mirror(index(1))
boundary v = halo
boundary e where e > 1 = constant(0)

fast kernel k {
  s = outer(v, w) + transpose(inverse(c @ c)) * det(c) / trace(c) + grad(v)
  let t1 = u * w(0)
  s(0, 1) = t1 - t1[-1,0] + (u + 1)[c(1)] + (-v)(1) + c(0, 1)
  s(1, 0) = dot(v, w) + cross(v, w) + norm(v) + len(w) + sum(v) * max(v)
  s(0, 0) = diff(u, 0, n = 2, order = 4, h = w(1)) + forward_diff(u, 1)
  s(0, 0) += backward_diff(u, 1) + upwind_diff(u, 0, v(0), order = 3) + laplacian(u)
  s(0, 0) += div(v) + curl(v) + flux_div(face_mean(u) * face_grad(u)) + cell_mean(v)(0)
  s(1, 1) = sample_nearest(e, v) + sample_linear(e, 1.5, u) + sample_cubic(rows, w)
  s(1, 1) += prolong(e) + rows[extent(rows, 0) - 1,2] + at(v, 0, 0)(1)
}

kernel down on coarse {
  e = restrict(u, factor = 2, vertex = true)
}
)");
  EXPECT_OK(b.program());
}

TEST(Builder, ScattersFromAList) {
  Builder b;
  const Field u = b.field("u", i32[1]);
  const Place cells = b.array("cells", i32[{from_data, 1}]), tally = b.array("tally", i32[4]);
  const KernelBuilder k = b.kernel("k").over(cells);
  k[u] = entry() + 10;
  const Expr earlier = k.atomic_add(tally[0], 1);
  k.atomic_max(tally[1], earlier);
  k.atomic_min(tally[2], -i32(index(0)));
  k.if_(entry() == 1, [&] { k[tally[3]] = 7; });

  const Simulation sim = unwrap(b.load({5}));
  ASSERT_OK(sim.write("cells", std::array{4, 0, 2}));
  ASSERT_OK(sim.run(1));
  EXPECT_THAT(unwrap(sim.read<int>("u")), ElementsAre(11, 0, 12, 0, 10));
  EXPECT_THAT(unwrap(sim.read<int>("tally")), ElementsAre(3, 2, -4, 7));
}

TEST(Builder, RunsStatesLoopsCallsAndRecords) {
  Builder b;
  const Field u = b.field("u", f64[1]), v = b.field("v", f64[1]);
  const Place t = b.state("t", 0), rounds = b.state("rounds", i32, 0);
  const Expr gain = b.constant("gain", 1);
  const KernelBuilder grow = b.kernel("grow");
  grow[u] += gain;
  const Expr peak = grow.reduce("peak", max(u));

  b.step_until(t >= 2);
  const Action twice = b.block("twice", {repeat(2, {call(grow, {{gain, 10}})})});
  b.step(assign(t, t + 1), call(twice, {{u, v}}));
  b.step(until(peak >= 3 * t, 100, {grow, assign(rounds, rounds + 1)}));
  b.step(record(peak), b.record("probe", at(v, 0)));

  const Simulation sim = unwrap(b.load({2}));
  ASSERT_OK(sim.run(50));
  EXPECT_EQ(unwrap(sim.get("rounds")), 6);
  EXPECT_THAT(unwrap(read_record<double>(sim, "peak")), ElementsAre(3, 6));
  EXPECT_THAT(unwrap(read_record<double>(sim, "probe")), ElementsAre(20, 40));
}

}  // namespace
}  // namespace kernport::test

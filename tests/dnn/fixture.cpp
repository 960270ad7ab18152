#include "fixture.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace kernport::test {
namespace {

// For NaN, zero and normal numbers.
Float16 to_half(double value) {
  if (std::isnan(value)) return {0x7e00};
  if (value == 0) return {};
  int exponent = 0;
  const long mantissa = std::lround(std::frexp(std::abs(value), &exponent) * 2048);
  return {
      static_cast<std::uint16_t>((value < 0 ? 0x8000 : 0) + (exponent + 13) * 1024L + mantissa)};
}

double from_half(Float16 half) {
  const int exponent = half.bits >> 10 & 31;
  const int mantissa = (half.bits & 1023) + (exponent != 0 ? 1024 : 0);
  if (exponent == 31) return NAN;
  return std::ldexp(half.bits >> 15 != 0 ? -mantissa : mantissa, std::max(exponent, 1) - 25);
}

long place_in(const Array& array, std::array<long, 4> index) {
  const kernport_array& view = *array.get();
  return std::inner_product(view.strides, view.strides + view.rank, index.begin(), view.offset);
}

}  // namespace

std::vector<Variant> variants(const std::vector<std::string>& backends,
                              const std::vector<kernport_type>& types,
                              const std::vector<kernport_dnn_layout>& layouts) {
  std::vector<Variant> all;
  for (const std::string& backend : backends)
    for (const kernport_type type : types)
      for (const kernport_dnn_layout layout : layouts) all.push_back({backend, type, layout});
  return all;
}

std::string name_of(const testing::TestParamInfo<Variant>& each) {
  return kernport_type_name(each.param.type) +
         std::string(each.param.layout == KERNPORT_DNN_NHWC ? "_nhwc_" : "_nchw_") +
         each.param.backend;
}

void DnnTest::SetUp() {
  DeviceTest::SetUp();
  if (IsSkipped() || HasFailure()) return;
  queue = unwrap(device().queue());
  net = unwrap(dnn::Context::create(queue));
  if (net.supports(needed(), GetParam().type)) return;
  const kernport_dnn_info info = net.info();
  if (info.problem == nullptr)
    GTEST_SKIP() << info.library << " has no '" << kernport_dnn_operation_name(needed()) << "' in "
                 << kernport_type_name(GetParam().type) << " here";
  const char* required = std::getenv("KERNPORT_REQUIRE_BACKENDS");
  if (required != nullptr && std::strstr(required, backend().c_str()) != nullptr)
    FAIL() << info.problem;
  GTEST_SKIP() << info.problem;
}

Values DnnTest::noise(const Shape& shape, double scale) {
  std::vector<int> steps(2048);
  std::iota(steps.begin(), steps.end(), -1024);
  Values values(shape);
  for (std::size_t at = 0; at < values.cells.size(); ++at) {
    const std::size_t next = at % steps.size();
    std::swap(steps[next], steps[next + random_() % (steps.size() - next)]);
    values.cells[at] = (2 * steps[next] + 1) * scale / 2048;
  }
  return values;
}

Array DnnTest::put(const Values& values, kernport_type type) {
  Array array = unwrap(net.zeros(type ? type : GetParam().type, values.shape, GetParam().layout));
  std::vector<float> floats(values.cells.size());
  values.each([&](auto... at) { floats[place_in(array, {at...})] = values(at...); });
  std::vector<Float16> halves(array.type() == KERNPORT_F16 ? floats.size() : 0);
  std::transform(floats.begin(), floats.begin() + halves.size(), halves.begin(), to_half);
  unwrap(halves.empty() ? queue.write(array.buffer(), 0, floats)
                        : queue.write(array.buffer(), 0, halves));
  return array;
}

Array DnnTest::blank(const Shape& shape, kernport_type type) {
  return put(Values(shape, NAN), type);
}

Values DnnTest::get(const Array& array) {
  std::vector<float> floats;
  if (array.type() == KERNPORT_F32) {
    floats = unwrap(queue.read<float>(array.buffer()));
  } else {
    for (const Float16 half : unwrap(queue.read<Float16>(array.buffer())))
      floats.push_back(from_half(half));
  }
  Values values(array.shape());
  values.each([&](auto... at) { values(at...) = floats.at(place_in(array, {at...})); });
  return values;
}

void DnnTest::expect_cells(const char* name, const std::vector<double>& found,
                           const std::vector<double>& expected, double share) const {
  ASSERT_EQ(found.size(), expected.size()) << name;
  if (share == 0) share = GetParam().type == KERNPORT_F16 ? 5e-3 : 1e-5;
  double largest = 0;
  for (const double cell : expected) largest = std::max(largest, std::abs(cell));
  for (std::size_t at = 0; at < found.size(); ++at)
    ASSERT_NEAR(found[at], expected[at], share * largest) << name << ", value " << at;
}

void DnnTest::expect_close(const char* name, const Array& array, const Values& expected,
                           double share) {
  expect_cells(name, get(array).cells, expected.cells, share);
}

void DnnTest::expect_gradient(const char* name, const Array& gradient, Values& input,
                              const std::function<double()>& loss, std::size_t most) {
  constexpr double step = 1e-5;
  const std::vector<double> all = get(gradient).cells;
  ASSERT_EQ(gradient.shape(), input.shape) << name;
  ASSERT_TRUE(std::all_of(all.begin(), all.end(), [](double cell) { return std::isfinite(cell); }))
      << name << " is not all written";
  std::vector<double> found;
  std::vector<double> expected;
  // One cell from each of equal stretches.
  const std::size_t stretch = (all.size() + most - 1) / most;
  for (std::size_t first = 0; first < all.size(); first += stretch) {
    const std::size_t at = first + random_() % std::min(stretch, all.size() - first);
    const double middle = input.cells[at];
    input.cells[at] = middle + step;
    const double above = loss();
    input.cells[at] = middle - step;
    expected.push_back((above - loss()) / (2 * step));
    input.cells[at] = middle;
    found.push_back(all[at]);
  }
  ASSERT_NE(expected, std::vector<double>(expected.size())) << name << " has no effect";
  expect_cells(name, found, expected, 0);
}

void expect_done(const Result<>& result, int line) { EXPECT_OK(result) << "from line " << line; }

}  // namespace kernport::test

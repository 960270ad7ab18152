#include "reference.hpp"

#include <algorithm>
#include <cmath>

namespace kernport::test::plain {
namespace {

double sigmoid(double x) { return 1 / (1 + std::exp(-x)); }

bool inside(const Values& x, long row, long column) {
  return row >= 0 && row < x.size[2] && column >= 0 && column < x.size[3];
}

// Takes the next rows of a matrix and of a bias, times a vector.
std::vector<double> affine(const double* matrix, const double* bias, long rows, const double* by,
                           long columns) {
  std::vector<double> sums(bias, bias + rows);
  for (double& sum : sums)
    for (long column = 0; column < columns; ++column) sum += *matrix++ * by[column];
  return sums;
}

// `a` comes from the input and `b` from the state, gate by gate.
void step_cell(bool lstm, long hidden, const double* a, const double* b, double* h, double* c) {
  for (long unit = 0; unit < hidden; ++unit, ++a, ++b) {
    const auto gate = [&](long which) { return a[which * hidden] + b[which * hidden]; };
    if (lstm) {
      c[unit] = sigmoid(gate(1)) * c[unit] + sigmoid(gate(0)) * std::tanh(gate(2));
      h[unit] = sigmoid(gate(3)) * std::tanh(c[unit]);
    } else {
      const double fresh = std::tanh(a[2 * hidden] + sigmoid(gate(0)) * b[2 * hidden]);
      h[unit] = fresh + sigmoid(gate(1)) * (h[unit] - fresh);
    }
  }
}

}  // namespace

Values::Values(const Shape& extents, double each) : shape(extents) {
  std::copy(shape.begin(), shape.end(), size);
  cells.assign(size[0] * size[1] * size[2] * size[3], each);
}

long Values::index(long a, long b, long c, long d) const {
  return ((a % size[0] * size[1] + b % size[1]) * size[2] + c % size[2]) * size[3] + d % size[3];
}

double dot(const Values& a, const Values& b) {
  double sum = 0;
  for (std::size_t at = 0; at < a.cells.size(); ++at) sum += a.cells[at] * b.cells.at(at);
  return sum;
}

Values add(double alpha, const Values& x, double beta, Values y) {
  y.each([&](auto... at) { y(at...) = alpha * x(at...) + beta * y(at...); });
  return y;
}

Values reduce(kernport_dnn_reduction kind, const Values& x, const Shape& shape) {
  Values y(shape, kind == KERNPORT_DNN_REDUCTION_MAX   ? -HUGE_VAL
                  : kind == KERNPORT_DNN_REDUCTION_MIN ? HUGE_VAL
                                                       : 0);
  const double share = 1.0 * y.cells.size() / x.cells.size();
  x.each([&](auto... at) {
    const double cell = x(at...);
    double& so_far = y(at...);
    switch (kind) {
      case KERNPORT_DNN_REDUCTION_SUM: so_far += cell; break;
      case KERNPORT_DNN_REDUCTION_MEAN: so_far += cell * share; break;
      case KERNPORT_DNN_REDUCTION_MAX: so_far = std::max(so_far, cell); break;
      case KERNPORT_DNN_REDUCTION_MIN: so_far = std::min(so_far, cell); break;
      case KERNPORT_DNN_REDUCTION_NORM_1: so_far += std::abs(cell); break;
      default: so_far = std::hypot(so_far, cell);
    }
  });
  return y;
}

Values activate(const dnn::Activation& how, Values x) {
  const double given = how.coefficient;
  for (double& cell : x.cells) {
    switch (how.kind) {
      case KERNPORT_DNN_RELU: cell = std::max(cell, 0.0); break;
      case KERNPORT_DNN_SIGMOID: cell = sigmoid(cell); break;
      case KERNPORT_DNN_TANH: cell = std::tanh(cell); break;
      case KERNPORT_DNN_ELU: cell = cell > 0 ? cell : (given ? given : 1) * std::expm1(cell); break;
      default: cell = std::clamp(cell, 0.0, given ? given : 6);
    }
  }
  return x;
}

Values softmax(kernport_dnn_softmax_kind kind, const Values& x) {
  Values y(x.shape);
  y.each([&](long n, long c, long h, long w) {
    double sum = 0;
    for (long other = 0; other < x.size[1]; ++other)
      sum += std::exp(x(n, other, h, w) - x(n, c, h, w));
    y(n, c, h, w) = kind == KERNPORT_DNN_PROBABILITIES ? 1 / sum : -std::log(sum);
  });
  return y;
}

Values convolve(const dnn::Convolution& how, const Values& x, const Values& w, const Values& bias) {
  const long stride[] = {how.stride[0], how.stride[1]};
  const long padding[] = {how.padding[0], how.padding[1]};
  const long dilation[] = {how.dilation[0], how.dilation[1]};
  const auto places = [&](int axis) {
    const long span = dilation[axis] * (w.size[axis + 2] - 1) + 1;
    return (x.size[axis + 2] + 2 * padding[axis] - span) / stride[axis] + 1;
  };
  Values y({x.size[0], w.size[0], places(0), places(1)});
  y.each([&](long n, long k, long p, long q) {
    const long group = k / (w.size[0] / how.groups);
    const double* image = &x.cells[x.index(n, group * w.size[1], 0, 0)];
    const double* weight = &w.cells[w.index(k, 0, 0, 0)];
    double sum = bias(k);
    for (long c = 0; c < w.size[1]; ++c)
      for (long r = 0; r < w.size[2]; ++r)
        for (long s = 0; s < w.size[3]; ++s, ++weight) {
          const long row = p * stride[0] - padding[0] + r * dilation[0];
          const long column = q * stride[1] - padding[1] + s * dilation[1];
          if (inside(x, row, column))
            sum += *weight * image[(c * x.size[2] + row) * x.size[3] + column];
        }
    y(n, k, p, q) = sum;
  });
  return y;
}

Values pool(const dnn::Pooling& how, const Values& x) {
  const dnn::Pair stride = how.stride[0] != 0 ? how.stride : how.window;
  const auto places = [&](int axis) {
    return (x.size[axis + 2] + 2L * how.padding[axis] - how.window[axis]) / stride[axis] + 1;
  };
  Values y({x.size[0], x.size[1], places(0), places(1)});
  y.each([&](long n, long c, long p, long q) {
    double most = -HUGE_VAL;
    double sum = 0;
    int count = 0;
    for (long r = 0; r < how.window[0]; ++r)
      for (long s = 0; s < how.window[1]; ++s) {
        const long row = p * stride[0] - how.padding[0] + r;
        const long column = q * stride[1] - how.padding[1] + s;
        count += inside(x, row, column) || how.kind == KERNPORT_DNN_POOLING_PADDED_AVERAGE;
        if (!inside(x, row, column)) continue;
        most = std::max(most, x(n, c, row, column));
        sum += x(n, c, row, column);
      }
    y(n, c, p, q) = how.kind == KERNPORT_DNN_POOLING_MAX ? most : sum / count;
  });
  return y;
}

Statistics statistics(const Values& x) {
  Statistics of{Values({x.size[1]}), Values({x.size[1]})};
  const auto count = static_cast<double>(x.size[0] * x.size[2] * x.size[3]);
  x.each([&](long n, long c, long h, long w) { of.mean(c) += x(n, c, h, w) / count; });
  x.each([&](long n, long c, long h, long w) {
    of.variance(c) += std::pow(x(n, c, h, w) - of.mean(c), 2) / count;
  });
  return of;
}

Values normalise(const Values& x, const Statistics& by, const Values& scale, const Values& bias,
                 double epsilon) {
  Values y(x.shape);
  y.each([&](long n, long c, long h, long w) {
    y(n, c, h, w) =
        (x(n, c, h, w) - by.mean(c)) / std::sqrt(by.variance(c) + epsilon) * scale(c) + bias(c);
  });
  return y;
}

Recurred recur(const dnn::Recurrence& how, const std::vector<std::int32_t>& lengths,
               const Values& x, const Values& weights, const Values& h, const Values& c) {
  const bool lstm = how.cell == KERNPORT_DNN_LSTM;
  const long hidden = how.hidden;
  const long rows = hidden * (lstm ? 4 : 3);
  const double* matrix = weights.cells.data();
  const double* bias = matrix + weights.cells.size() - 2 * rows * how.layers * how.directions;
  Recurred out{x, h, c};
  for (long layer = 0, part = 0; layer < how.layers; ++layer) {
    Values in = std::exchange(out.y, Values({x.size[0], x.size[1], hidden * how.directions}));
    const long inputs = in.size[2];
    for (long direction = 0; direction < how.directions; ++direction, ++part) {
      for (long n = 0; n < x.size[1]; ++n)
        for (long step = 0; step < lengths[n]; ++step) {
          const long t = direction == 0 ? step : lengths[n] - 1 - step;
          double* state = &out.h(part, n);
          const auto a = affine(matrix, bias, rows, &in(t, n), inputs);
          const auto b = affine(matrix + rows * inputs, bias + rows, rows, state, hidden);
          step_cell(lstm, hidden, a.data(), b.data(), state, &out.c(part, n));
          std::copy_n(state, hidden, &out.y(t, n, direction * hidden));
        }
      matrix += rows * (inputs + hidden);
      bias += 2 * rows;
    }
  }
  return out;
}

Values affine_grid(const Values& theta, long height, long width) {
  Values grid({theta.size[0], height, width, 2});
  grid.each([&](long n, long h, long w, long axis) {
    grid(n, h, w, axis) = theta(n, axis, 0) * (2.0 * w / (width - 1) - 1) +
                          theta(n, axis, 1) * (2.0 * h / (height - 1) - 1) + theta(n, axis, 2);
  });
  return grid;
}

Values sample(const Values& x, const Values& grid) {
  Values y({x.size[0], x.size[1], grid.size[1], grid.size[2]});
  y.each([&](long n, long c, long h, long w) {
    const double across = (grid(n, h, w, 0) + 1) / 2 * (x.size[3] - 1);
    const double down = (grid(n, h, w, 1) + 1) / 2 * (x.size[2] - 1);
    const auto tent = [](double distance) { return std::max(1 - std::abs(distance), 0.0); };
    for (long row = 0; row < x.size[2]; ++row)
      for (long column = 0; column < x.size[3]; ++column)
        y(n, c, h, w) += tent(down - row) * tent(across - column) * x(n, c, row, column);
  });
  return y;
}

}  // namespace kernport::test::plain

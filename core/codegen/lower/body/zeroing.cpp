#include "codegen/lower/body/zeroing.hpp"

#include <algorithm>
#include <limits>

#include "codegen/lower/body/nesting.hpp"

namespace kernport::codegen {
namespace {

// Past so many steps of any part of the proof, the array is zeroed instead.
constexpr std::int64_t most_proof_steps = 1 << 24;

// The first step that is sure to store each cell of the shared arrays.
class Fillings {
 public:
  Fillings(const Frame& frame, const Nesting& nesting);

  // Whether each cell that this load or update can reach is stored before that step.
  bool covers(const Step& read, int before);

 private:
  static constexpr int never = std::numeric_limits<int>::max();

  // In C order. An index off the array stands for the nearest.
  std::vector<int> cells_reached(const Step& step, const Bounds& bounds) const;
  bool is_certain(const Step& store, const Bounds& bounds) const;

  const Frame& frame_;
  std::vector<std::vector<int>> stored_at_;  // by local
  std::int64_t cells_checked_ = 0;
};

// Tries each item of the group in turn.
Fillings::Fillings(const Frame& frame, const Nesting& nesting) : frame_(frame) {
  const Kernel& kernel = frame.kernel();
  for (const Local& local : kernel.locals) stored_at_.emplace_back(cells_of(local), never);

  std::vector<int> stores;
  std::vector<Expr> indices;
  for (int at = 0; at < std::ssize(kernel.body); ++at) {
    const Step& step = kernel.body[at];
    if (step.kind != Step::store || !step.is_shared || nesting.around(at) != Nesting::outside)
      continue;
    stores.push_back(at);
    std::ranges::copy(indices_of(step), std::back_inserter(indices));
  }
  const std::vector<Expr> nodes = kernel.graph.reachable(indices);
  const PerAxis<int>& sides = frame.schedule().group;
  if (std::ssize(nodes) + std::ssize(stores) > most_proof_steps / items_of(sides)) return;

  Bounds bounds = *frame.bounds();
  for (int number = 0; number < items_of(sides); ++number) {
    PerAxis<int> item{};
    for (int axis = max_rank - 1, rest = number; axis >= 0; rest /= sides[axis--])
      item[axis] = rest % sides[axis];
    bounds.focus(nodes, item);
    for (const int at : stores) {
      const Step& store = kernel.body[at];
      if (!is_certain(store, bounds)) continue;
      int& first = stored_at_[store.which][cells_reached(store, bounds).front()];
      first = std::min(first, at);
    }
  }
}

bool Fillings::covers(const Step& read, int before) {
  if (cells_checked_ > most_proof_steps) return false;
  const std::vector<int> cells = cells_reached(read, *frame_.bounds());
  cells_checked_ += std::ssize(cells);
  return std::ranges::all_of(cells,
                             [&](int cell) { return stored_at_[read.which][cell] < before; });
}

std::vector<int> Fillings::cells_reached(const Step& step, const Bounds& bounds) const {
  std::vector<int> cells = {0};
  auto length = frame_.kernel().locals[step.which].shape.begin();
  for (const Expr index : indices_of(step)) {
    const auto nearest = [&](std::int64_t at) {
      return static_cast<int>(std::clamp<std::int64_t>(at, 0, *length - 1));
    };
    std::vector<int> finer;
    for (const int cell : cells)
      for (int at = nearest(bounds[index].low); at <= nearest(bounds[index].high); ++at)
        finer.push_back(cell * *length + at);
    cells = std::move(finer);
    ++length;
  }
  return cells;
}

bool Fillings::is_certain(const Step& store, const Bounds& bounds) const {
  return std::ranges::equal(
      indices_of(store), frame_.kernel().locals[store.which].shape, [&](Expr index, int length) {
        return bounds[index].low == bounds[index].high && bounds[index].lies_in({0, length - 1});
      });
}

}  // namespace

std::vector<int> arrays_to_zero(const Frame& frame) {
  const std::vector<Step>& body = frame.kernel().body;
  const Nesting nesting(body);
  Fillings fillings(frame, nesting);
  std::vector<int> arrays;
  int last_barrier = 0;
  for (int at = 0; at < std::ssize(body); ++at) {
    const Step& step = body[at];
    if (step.kind == Step::barrier && nesting.around(at) == Nesting::outside) last_barrier = at;
    if (step.is_shared && step.kind != Step::store && std::ranges::count(arrays, step.which) == 0 &&
        !fillings.covers(step, last_barrier))
      arrays.push_back(step.which);
  }
  return arrays;
}

}  // namespace kernport::codegen

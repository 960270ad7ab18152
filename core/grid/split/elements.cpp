#include "grid/split/elements.hpp"

#include <algorithm>

#include "grid/storage/transfer.hpp"

namespace kernport::grid {
namespace {

// A member's elements among some of the whole field's. They follow each other in its own C order.
class OwnElements {
 public:
  OwnElements(const Site& site, int member, int components, std::int64_t first, std::int64_t count)
      : whole_(site.share->partition.whole),
        box_(site.share->partition.box_of(member)),
        last_(site.grid.rank - 1),
        offset_(first) {
    whole_[last_] *= components;
    box_[last_] = {box_[last_].first * components, box_[last_].stop * components};
    first_ = count_before(first);
    stop_ = count_before(first + count);
  }

  std::int64_t first() const { return first_; }
  std::int64_t count() const { return stop_ - first_; }

  // Calls `copy` with a run's position among the given elements and among its own, and its length.
  void for_each_run(const auto& copy) const {
    const std::int64_t row = box_[last_].count();
    for (std::int64_t own = first_; own < stop_;) {
      std::int64_t position = 0;
      std::int64_t stride = 1;
      std::int64_t rest = own;
      for (int axis = last_; axis >= 0; stride *= whole_[axis], rest /= box_[axis--].count())
        position += (box_[axis].first + rest % box_[axis].count()) * stride;
      const std::int64_t length = std::min(stop_ - own, row - own % row);
      copy(position - offset_, own - first_, length);
      own += length;
    }
  }

 private:
  std::int64_t count_before(std::int64_t position) const {
    std::int64_t count = 0;
    std::int64_t slab = 1;
    for (int axis = last_; axis >= 0; position /= whole_[axis], slab *= box_[axis--].count()) {
      const std::int64_t index =
          (axis == 0 ? position : position % whole_[axis]) - box_[axis].first;
      if (index < 0 || index >= box_[axis].count()) count = 0;
      count += std::clamp<std::int64_t>(index, 0, box_[axis].count()) * slab;
    }
    return count;
  }

  Shape whole_;  // this and the box count elements along the last axis
  codegen::Box box_;
  int last_;
  std::int64_t offset_;
  std::int64_t first_ = 0;
  std::int64_t stop_ = 0;
};

}  // namespace

bool owns_any(const Site& site, int components, std::int64_t first, std::int64_t count) {
  return OwnElements(site, site.team.member(), components, first, count).count() > 0;
}

Result<> upload_own(const Site& site, const Array& to, std::int64_t first,
                    std::span<const std::byte> from) {
  const std::int64_t size = to.cell_size;
  const OwnElements own(site, site.team.member(), to.components, first, std::ssize(from) / size);
  if (own.count() == 0) return {};
  Team::Bytes packed(own.count() * size);
  own.for_each_run([&](std::int64_t given, std::int64_t kept, std::int64_t length) {
    std::memcpy(&packed[kept * size], &from[given * size], length * size);
  });
  const Window window = window_on(site.grid, to, site.share->local.own);
  return upload(site.queue, window.grid, window.array, own.first(), packed);
}

Result<> collect(const Site& site, const Array& from, std::int64_t first, std::int64_t count,
                 std::byte* to) {
  const Team& team = site.team;
  const std::int64_t size = from.cell_size;
  const auto elements_of = [&](int member) {
    return OwnElements(site, member, from.components, first, count);
  };
  const OwnElements own = elements_of(team.member());
  Team::Bytes packed(own.count() * size);
  if (!packed.empty()) {
    const Window window = window_on(site.grid, from, site.share->local.own);
    Result<> read = download(site.queue, window.grid, window.array, own.first(), packed);
    if (!read) return team.abandon(std::move(read.error()));
  }
  if (!team.leads()) return team.send(packed, 0);

  for (int member = 0; member < team.members(); ++member) {
    const OwnElements theirs = elements_of(member);
    packed.resize(theirs.count() * size);
    if (member > 0) KERNPORT_TRY(team.receive(packed, member));
    theirs.for_each_run([&](std::int64_t given, std::int64_t kept, std::int64_t length) {
      std::memcpy(to + given * size, &packed[kept * size], length * size);
    });
  }
  return {};
}

}  // namespace kernport::grid

// Fills the ghost layers of a member's fields from the cells of its neighbours, corners included.
#pragma once

#include "grid/kernels/fields.hpp"
#include "grid/split/packing.hpp"

namespace kernport::grid {

class HaloExchange {
 public:
  HaloExchange(const Site& site, Fields& fields) : site_(site), fields_(fields) {}
  HaloExchange(const HaloExchange&) = delete;
  HaloExchange& operator=(const HaloExchange&) = delete;
  ~HaloExchange();

  // `meanwhile` enqueues work that touches no ghost cell, which runs while the layers travel. Later
  // work in the queue finds them in place.
  [[nodiscard]] Result<> run(const codegen::Shortage& shortage,
                             const std::function<Result<>()>& meanwhile);

 private:
  // What goes to one neighbour, or comes from one.
  struct Parcel {
    int member = 0;
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
    std::vector<std::pair<int, BoxCopy>> copies = {};  // each with its field
  };
  struct Route {
    std::vector<Parcel> out;
    std::vector<Parcel> in;
    std::uint64_t bytes = 0;  // of those that go out, and as many come in after them
  };
  // The memory that parcels lie in.
  struct Wire {
    Buffer packed;                 // which the device copies to and from
    Buffer pinned;                 // if the team cannot reach that
    std::vector<std::byte> plain;  // if the device has no pinned memory
    std::byte* address = nullptr;  // that the team gets
    bool is_on_device = false;
    bool is_staged = false;
  };

  [[nodiscard]] Result<Route> plan(const codegen::Shortage& shortage);
  [[nodiscard]] Result<> provide_wire(std::uint64_t bytes);
  [[nodiscard]] Result<> send(const Route& route, const Event& packed);

  const Site& site_;
  Fields& fields_;
  std::map<codegen::Shortage, Route> routes_;
  Wire wire_;
  Queue side_queue_;  // for staging, beside the kernels
};

}  // namespace kernport::grid

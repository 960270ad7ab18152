#include "operands.hpp"

#include <algorithm>

namespace kernport::python {

const kernport_array* Operands::take(nb::handle array, bool is_written, std::string_view name) {
  Taken& taken = taken_.emplace_back(array);
  read_streamed(array, last_stream_, taken.streamed);
  const Strided*& cells = taken.cells;
  if (!taken.streamed.stream && (!nb::try_cast(array, cells, false) || cells == nullptr))
    return nullptr;
  if (is_written && (cells != nullptr ? cells->is_read_only : taken.streamed.is_read_only))
    refuse("the kernel writes '" + std::string(name) + "', but its array is read-only");
  return cells != nullptr ? &cells->view : &taken.streamed.view;
}

std::shared_ptr<Lane> Operands::begin(Machine* machine) {
  std::shared_ptr<Lane> lane;
  if (Lane* current = Lane::current()) lane = current->shared_from_this();
  for (const Taken& taken : taken_)
    if (!lane) lane = taken.streamed.stream;
  if (!lane && !taken_.empty()) lane = taken_.front().cells->storage->lane;
  if (!lane) lane = (machine != nullptr ? *machine : Machine::usual()).own_lane();
  if (machine != nullptr && machine != &lane->machine)
    refuse(std::string("the kernel is for ") + machine->info.name + " (" +
           machine->device.backend().data() +
           "), but its arrays or its queue are on another device");

  const Lane* followed = nullptr;
  for (const Taken& taken : taken_) {
    if (taken.cells != nullptr) {
      taken.cells->storage->move_to(*lane);
      continue;
    }
    if (std::exchange(followed, taken.streamed.stream.get()) != taken.streamed.stream.get())
      lane->follow(*followed);
    if (Recorded* recorded = lane->recording) {
      recorded->arrays.push_back(nb::borrow(taken.array));
      if (std::ranges::count(recorded->streams, taken.streamed.stream) == 0)
        recorded->streams.push_back(taken.streamed.stream);
    }
  }
  return lane;
}

void Operands::end(const Lane& lane) const {
  if (lane.recording != nullptr) return;
  const Lane* followed = nullptr;
  for (const Taken& taken : taken_) {
    if (taken.cells != nullptr)
      taken.cells->storage->hand_back(lane);
    else if (std::exchange(followed, taken.streamed.stream.get()) != taken.streamed.stream.get())
      followed->follow(lane);
  }
}

}  // namespace kernport::python

// Each item has a stack of its own. The last subgroup runs to the next barrier, then the one before
// it, so that a missing barrier shows. Below are the functions of OpenCL C that know of items.
#include "work_items.hpp"

#include <cstring>
#include <span>

// Saves the registers that a call must keep, and goes on where another stack has left off.
// swapcontext would make a system call each time.
extern "C" void kernport_switch_stacks(void** out_ours, void* theirs);
asm(R"(
  .pushsection .text
kernport_switch_stacks:
  .irp name, rbx, rbp, r12, r13, r14, r15
    push %\name
  .endr
  mov %rsp, (%rdi)
  mov %rsi, %rsp
  .irp name, r15, r14, r13, r12, rbp, rbx
    pop %\name
  .endr
  ret
  .popsection
)");

namespace kernport::test::ze {
namespace {

enum class Stop { barrier, shuffle, end };

struct Item {
  std::uint32_t index;
  void* stack_pointer;
  Stop stop;
  std::uint32_t shuffles;
  std::array<std::uint64_t, 2> offered;  // in turn, since others may not have read the last one yet
  alignas(16) std::array<void*, (256 << 10) / sizeof(void*)> stack;
};

// There is one, under the driver's lock.
struct Running {
  Triple group_count, group_size, group_id;
  const Work* body;
  void* scheduler;
  Item* item;
  std::array<Item, max_group_items> items;
} running;

void stop_at(Stop stop) {
  running.item->stop = stop;
  kernport_switch_stacks(&running.item->stack_pointer, running.scheduler);
}

void run_item() {
  (*running.body)();
  stop_at(Stop::end);
}

void prepare(Item& item, std::uint32_t index) {
  constexpr int saved_registers = 6;
  void** const return_address = &item.stack.back() - 1;
  *return_address = reinterpret_cast<void*>(run_item);
  item.stack_pointer = return_address - saved_registers;
  item.index = index;
  item.shuffles = 0;
}

Stop run_subgroup(std::span<Item> items) {
  do {
    for (Item& item : items) {
      running.item = &item;
      kernport_switch_stacks(&running.scheduler, item.stack_pointer);
      if (item.stop != items.front().stop)
        require(false, "a subgroup diverges at a shuffle or barrier");
    }
  } while (items.front().stop == Stop::shuffle);
  return items.front().stop;
}

void run_group(std::span<Item> items) {
  for (std::uint32_t index = 0; index < items.size(); ++index) prepare(items[index], index);
  do {
    for (std::size_t end = items.size(); end > 0;) {
      const std::size_t first = (end - 1) / subgroup_size * subgroup_size;
      const Stop stop = run_subgroup(items.subspan(first, end - first));
      if (stop != items.back().stop) require(false, "only some items of a group reach a barrier");
      end = first;
    }
  } while (items.back().stop == Stop::barrier);
}

template <class T>
T shuffle(T value, std::uint32_t lane) {
  if (lane >= subgroup_size) require(false, "a shuffle reaches beyond its subgroup");
  Item& item = *running.item;
  const std::uint32_t turn = item.shuffles++ % 2;
  std::memcpy(&item.offered[turn], &value, sizeof value);
  stop_at(Stop::shuffle);
  const Item& giver = running.items[item.index - item.index % subgroup_size + lane];
  std::memcpy(&value, &giver.offered[turn], sizeof value);
  return value;
}

}  // namespace

void run_groups(const Triple& group_count, const Triple& group_size, const Work& item) {
  running.group_count = group_count;
  running.group_size = group_size;
  running.body = &item;
  const std::size_t size = std::size_t{group_size[0]} * group_size[1] * group_size[2];
  auto& [x, y, z] = running.group_id;
  for (z = group_count[2]; z-- > 0;)
    for (y = group_count[1]; y-- > 0;)
      for (x = group_count[0]; x-- > 0;) run_group(std::span(running.items).first(size));
}

}  // namespace kernport::test::ze

// C++ mangles these names as OpenCL C does.
#pragma GCC visibility push(default)
namespace ze = kernport::test::ze;

std::size_t get_num_groups(unsigned axis) { return ze::running.group_count[axis]; }
std::size_t get_group_id(unsigned axis) { return ze::running.group_id[axis]; }
std::size_t get_local_size(unsigned axis) { return ze::running.group_size[axis]; }
std::size_t get_global_size(unsigned axis) { return get_num_groups(axis) * get_local_size(axis); }

std::size_t get_local_id(unsigned axis) {
  std::size_t index = ze::running.item->index;
  for (unsigned faster = 0; faster < axis; ++faster) index /= get_local_size(faster);
  return index % get_local_size(axis);
}

std::size_t get_global_id(unsigned axis) {
  return get_group_id(axis) * get_local_size(axis) + get_local_id(axis);
}

void barrier(unsigned /*fences*/) { ze::stop_at(ze::Stop::barrier); }

// SPIR-V's integers have no sign.
int intel_sub_group_shuffle(int value, unsigned lane) { return ze::shuffle(value, lane); }
long intel_sub_group_shuffle(long value, unsigned lane) { return ze::shuffle(value, lane); }
float intel_sub_group_shuffle(float value, unsigned lane) { return ze::shuffle(value, lane); }
double intel_sub_group_shuffle(double value, unsigned lane) { return ze::shuffle(value, lane); }
#pragma GCC visibility pop

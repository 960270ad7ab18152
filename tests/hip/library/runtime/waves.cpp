// Runs a launch. Each work item is a fiber, and each wave runs as far ahead of the others as its
// barriers let it, so that a missing barrier gives wrong results every time.
#include <boost/context/fiber.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>
#include <cstring>
#include <deque>
#include <map>
#include <span>
#include <vector>

#include "runtime.hpp"

namespace kernport::test::hip {
namespace {

namespace context = boost::context;

// Making stacks takes far longer than running most items.
struct ReusedStacks {
  static constexpr std::size_t size = 256 << 10;
  static inline auto& spare = *new std::vector<context::stack_context>;

  static context::stack_context allocate() {
    if (spare.empty()) return context::protected_fixedsize_stack(size).allocate();
    const context::stack_context stack = spare.back();
    spare.pop_back();
    return stack;
  }
  static void deallocate(context::stack_context& stack) { spare.push_back(stack); }
};

enum class State { ready, at_shuffle, at_barrier, asleep, done };

struct Item {
  kp_triple id;
  State state = State::ready;
  context::fiber fiber;    // while another runs
  context::fiber outside;  // while this one does
  std::uint64_t given = 0;
  std::uint64_t taken = 0;
  std::size_t source = 0;  // the lane that it takes from
  std::size_t lane = 0;
};

kp_triple place_of(std::uint64_t index, dim3 sides) {
  return {unsigned(index % sides.x), unsigned(index / sides.x % sides.y),
          unsigned(index / sides.x / sides.y)};
}

class Group {
 public:
  Group(const Dispatch& dispatch, std::uint64_t index);

  // Until it ends, and then true, or until an item sleeps.
  bool advance();

 private:
  void start(Item& item);
  void advance(std::span<Item> wave);

  // What the running item calls.
  static void stop_at(State state);
  static unsigned long long shuffle(unsigned long long value, int lane, int width);
  static void* shared(unsigned declaration, unsigned size);

  // A kernel's code may keep the machine's address, so all groups take turns in one.
  static inline kp_machine machine{.shared = shared,
                                   .barrier = [] { stop_at(State::at_barrier); },
                                   .shuffle = shuffle,
                                   .sleep = [] { stop_at(State::asleep); },
                                   .sample = sample,
                                   .paint = paint};
  static inline Group* running_group = nullptr;
  static inline Item* running = nullptr;

  const Dispatch& dispatch_;
  std::uint64_t index_;
  // Shared memory starts as NaNs.
  std::vector<std::byte> dynamic_shared_;
  std::map<unsigned, std::vector<std::byte>> declared_shared_;
  std::size_t shared_in_use_;
  const char* fault_ = nullptr;
  std::vector<Item> items_;
};

Group::Group(const Dispatch& dispatch, std::uint64_t index)
    : dispatch_(dispatch),
      index_(index),
      dynamic_shared_(dispatch.dynamic_shared_bytes, std::byte{0xFF}),
      shared_in_use_(dispatch.dynamic_shared_bytes),
      items_(std::size_t{dispatch.group_size.x} * dispatch.group_size.y * dispatch.group_size.z) {
  for (std::size_t at = 0; at < items_.size(); ++at) {
    items_[at].id = place_of(at, dispatch.group_size);
    items_[at].lane = at % dispatch.wave_size;
  }
}

void Group::start(Item& item) {
  item.fiber = {std::allocator_arg, ReusedStacks(), [this, &item](context::fiber&& outside) {
                  item.outside = std::move(outside);
                  dispatch_.kernel.call(&machine, dispatch_.arguments);
                  item.state = State::done;
                  return std::move(item.outside);
                }};
}

void Group::stop_at(State state) {
  Item& item = *running;
  item.state = state;
  context::fiber outside = std::move(item.outside).resume();
  item.outside = std::move(outside);
}

// As in HIP, the wave is divided into parts of `width` lanes, and `lane` counts within the item's.
unsigned long long Group::shuffle(unsigned long long value, int lane, int width) {
  Item& item = *running;
  if (width > running_group->dispatch_.wave_size)
    running_group->fault_ = "a shuffle is wider than the wave";
  item.given = value;
  item.source = item.lane / width * width + (lane & (width - 1));
  stop_at(State::at_shuffle);
  return item.taken;
}

void* Group::shared(unsigned declaration, unsigned size) {
  Group& group = *running_group;
  const auto [found, is_new] =
      group.declared_shared_.try_emplace(declaration, size, std::byte{0xFF});
  if (is_new && (group.shared_in_use_ += size) > shared_bytes)
    group.fault_ = "a group uses more than 64 KiB of shared memory";
  return found->second.data();
}

void Group::advance(std::span<Item> wave) {
  for (;;) {
    std::size_t shuffling = 0;
    for (Item& item : wave) {
      if (item.state == State::ready) {
        if (!item.fiber) start(item);
        running = &item;
        machine.item = item.id;
        item.fiber = std::move(item.fiber).resume();
        require(fault_ == nullptr, fault_, hipErrorLaunchFailure);
      }
      shuffling += item.state == State::at_shuffle;
    }
    if (shuffling == 0) return;
    require(shuffling == wave.size(), "only a part of a wave reaches a shuffle",
            hipErrorLaunchFailure);
    for (Item& item : wave) {
      item.taken = item.source < wave.size() ? wave[item.source].given : ~std::uint64_t{0};
      item.state = State::ready;
    }
  }
}

bool Group::advance() {
  const dim3 size = dispatch_.group_size;
  const dim3 count = dispatch_.group_count;
  running_group = this;
  machine.group = place_of(index_, count);
  machine.group_size = {size.x, size.y, size.z};
  machine.group_count = {count.x, count.y, count.z};
  machine.dynamic_shared = dynamic_shared_.data();

  const auto wake = [&](State waiting) {
    bool any = false;
    for (Item& item : items_) {
      if (item.state != waiting) continue;
      item.state = State::ready;
      any = true;
    }
    return any;
  };
  const std::size_t width = dispatch_.wave_size;
  const std::size_t waves = (items_.size() + width - 1) / width;
  do {
    // Every other group takes its waves backwards.
    for (std::size_t turn = 0; turn < waves; ++turn) {
      const std::size_t first = width * (index_ % 2 == 0 ? turn : waves - 1 - turn);
      advance(std::span(items_).subspan(first, std::min(width, items_.size() - first)));
    }
    if (wake(State::asleep)) return false;
  } while (wake(State::at_barrier));
  return true;
}

}  // namespace

// The last group goes first.
void run(const Dispatch& dispatch) {
  const dim3 count = dispatch.group_count;
  std::deque<std::unique_ptr<Group>> waiting;
  for (std::uint64_t index = std::uint64_t{count.x} * count.y * count.z; index-- > 0;) {
    auto group = std::make_unique<Group>(dispatch, index);
    if (group->advance()) continue;
    require(dispatch.cooperative, "a group waits for others, but the launch is not cooperative",
            hipErrorLaunchFailure);
    waiting.push_back(std::move(group));
  }
  for (; !waiting.empty(); waiting.pop_front()) {
    if (!waiting.front()->advance()) waiting.push_back(std::move(waiting.front()));
  }
}

}  // namespace kernport::test::hip

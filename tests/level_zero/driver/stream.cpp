#include "stream.hpp"

#include <utility>

bool _ze_event_handle_t::reach() {
  if (!happened && raiser != nullptr) raiser->run_until(*this);
  return happened;
}

namespace kernport::test::ze {

void Stream::submit(Command command) {
  if (command.wait != nullptr) ++command.wait->uses;
  if (ze_event_handle_t signal = command.signal) {
    require(!signal->happened && signal->raiser == nullptr, "an event is signalled twice");
    signal->raiser = this;
    ++signal->uses;
  }
  waiting_.push_back(std::move(command));
}

void Stream::run_until(const _ze_event_handle_t& goal) {
  if (std::exchange(is_running_, true)) return;
  for (const Command& command : waiting_) {
    if (command.wait != nullptr && !command.wait->reach()) break;
    if (command.signal == &goal) break;
  }
  while (!goal.happened && (waiting_.front().wait == nullptr || waiting_.front().wait->reach())) {
    run(std::move(waiting_.front()));
    waiting_.pop_front();
  }
  is_running_ = false;
}

void Stream::run(Command command) {
  if (command.wait != nullptr) --command.wait->uses;
  for (; command.is_barrier && !started_.empty(); started_.pop_back()) started_.back()();
  if (command.signal == nullptr) {
    if (command.work) started_.push_back(std::move(command.work));
    return;
  }
  if (command.work) command.work();
  command.signal->happened = true;
  command.signal->raiser = nullptr;
  --command.signal->uses;
}

}  // namespace kernport::test::ze

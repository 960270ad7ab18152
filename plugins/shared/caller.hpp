// A thread that runs a queue's host functions, for drivers whose callbacks are absent or may not
// block.
#pragma once

#include <condition_variable>
#include <list>
#include <mutex>
#include <thread>

namespace kernport::shared {

// `Call::run` waits for the queue, calls the function, and lets the queue go on.
template <class Call>
class Caller {
 public:
  ~Caller() {
    {
      const std::lock_guard lock(mutex_);
      closing_ = true;
    }
    changed_.notify_one();
    thread_.join();
  }

  // Splicing a list in cannot fail, so no queue is left waiting for a call that was lost.
  void add(std::list<Call>& calls) noexcept {
    const std::lock_guard lock(mutex_);
    ended_.clear();
    waiting_.splice(waiting_.end(), calls);
    changed_.notify_one();
  }

 private:
  void serve() {
    std::unique_lock lock(mutex_);
    for (;;) {
      changed_.wait(lock, [&] { return closing_ || !waiting_.empty(); });
      if (waiting_.empty()) return;
      const Call& call = waiting_.front();
      lock.unlock();
      call.run();
      lock.lock();
      ended_.splice(ended_.end(), waiting_, waiting_.begin());
    }
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::list<Call> waiting_;
  std::list<Call> ended_;  // `add` releases them, since Oclgrind counts references with no lock
  bool closing_ = false;
  std::thread thread_{[this] { serve(); }};
};

}  // namespace kernport::shared

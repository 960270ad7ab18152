// A thread-local value that can still be used after the thread's destructors have run, as it is
// by the destructors of a program's globals.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <tuple>
#include <utility>

namespace kernport::platform {

#ifdef _WIN32

// A pointer for each thread, null at first. When a thread ends, its pointer goes to `release`.
class ThreadSlot {
 public:
  explicit ThreadSlot(void (*release)(void*));

  void* get() const;
  void set(void* value) const;

 private:
  std::uint32_t index_;
};

// The calling thread's T. MinGW would free a thread_local one before it ran its destructor.
template <class T>
T& per_thread() noexcept {
  static const ThreadSlot slot([](void* value) { delete static_cast<T*>(value); });
  if (slot.get() == nullptr) slot.set(new T());
  return *static_cast<T*>(slot.get());
}

#else

// The calling thread's T. When the thread ends it is emptied, not destroyed.
template <class T>
T& per_thread() noexcept {
  alignas(T) thread_local std::byte storage[sizeof(T)];
  thread_local T* const value = new (storage) T();
  struct Emptier {
    ~Emptier() { std::ignore = std::exchange(*value, T()); }
  };
  thread_local const Emptier emptier;
  return *value;
}

#endif

}  // namespace kernport::platform

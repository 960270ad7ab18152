#include "mpi/threads.hpp"

#include <gtest/gtest.h>

#include <condition_variable>
#include <cstring>
#include <deque>
#include <map>
#include <mutex>
#include <span>
#include <thread>

namespace kernport::test {
namespace {

struct Hub {
  void break_down(kernport_status its_status, const std::string& its_message) {
    if (status != KERNPORT_OK) return;
    status = its_status;
    message = its_message;
    changed.notify_all();
  }

  std::mutex mutex;
  std::condition_variable changed;
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::deque<std::string>> mail;  // from, to
  kernport_status status = KERNPORT_OK;
  std::string message;
  Traffic traffic;
};

struct Seat {
  static Seat& of(void* context) { return *static_cast<Seat*>(context); }

  kernport_status start(std::span<const kernport_message> sends,
                        std::span<const kernport_message> receives) {
    for (const kernport_message& sent : sends) {
      EXPECT_TRUE(sent.size > 0 && sent.member != member);
      hub.mail[{member, sent.member}].emplace_back(static_cast<const char*>(sent.data), sent.size);
      hub.traffic.bytes += sent.size;
      hub.traffic.on_device += sent.on_device;
      hub.traffic.largest = std::max(hub.traffic.largest, sent.size);
    }
    awaited.insert(awaited.end(), receives.begin(), receives.end());
    hub.changed.notify_all();
    return hub.status;
  }

  kernport_status wait() {
    for (const kernport_message& wanted : std::exchange(awaited, {})) {
      std::deque<std::string>& box = hub.mail[{wanted.member, member}];
      hub.changed.wait(turn, [&] { return !box.empty() || hub.status != KERNPORT_OK; });
      if (!box.empty() && box.front().size() != wanted.size)
        hub.break_down(KERNPORT_INTERNAL, "a message has the wrong size");
      if (hub.status != KERNPORT_OK) break;
      std::memcpy(wanted.data, box.front().data(), wanted.size);
      box.pop_front();
    }
    return hub.status;
  }

  void abandon(kernport_status status, const char* message) { hub.break_down(status, message); }

  Hub& hub;
  std::uint32_t member;
  // Members take turns, so that what one has compiled is in the cache for the next.
  std::unique_lock<std::mutex> turn{hub.mutex};
  std::vector<kernport_message> awaited = {};
};

kernport_team table_of(Seat& seat, int members, const char* device_backend) {
  return {.struct_size = sizeof(kernport_team),
          .member = seat.member,
          .members = std::uint32_t(members),
          .member_on_host = seat.member,
          .device_backend = device_backend,
          .context = &seat,
          .start =
              [](void* context, const kernport_message* sends, uint32_t send_count,
                 const kernport_message* receives, uint32_t receive_count) {
                return Seat::of(context).start({sends, send_count}, {receives, receive_count});
              },
          .wait = [](void* context) { return Seat::of(context).wait(); },
          .abandon = [](void* context, kernport_status status,
                        const char* message) { Seat::of(context).abandon(status, message); },
          .failure = [](void* context) { return Seat::of(context).hub.message.c_str(); }};
}

}  // namespace

Traffic run_in_team(int members, const std::function<void(const kernport_team&)>& work,
                    const char* device_backend) {
  Hub hub;
  std::vector<std::thread> threads(members);
  for (std::uint32_t member = 0; member < threads.size(); ++member)
    threads[member] = std::thread([&, member] {
      Seat seat{hub, member};
      try {
        work(table_of(seat, members, device_backend));
      } catch (const std::exception& exception) {
        ADD_FAILURE() << "member " << member << ": " << exception.what();
        seat.abandon(KERNPORT_INTERNAL, "another member has failed");
      }
    });
  for (std::thread& thread : threads) thread.join();
  for (const auto& [route, box] : hub.mail)
    EXPECT_TRUE(box.empty() || hub.status != KERNPORT_OK) << "a message was never received";
  return hub.traffic;
}

}  // namespace kernport::test

// Buffers of each kind, and copies and fills that change exactly the bytes that they name.
#include <algorithm>

#include "conformance/bench.hpp"

namespace kernport::conformance {
namespace {

struct Range {
  std::size_t to;
  std::size_t from;
  std::size_t size;
};

constexpr std::size_t room = 5000;
constexpr Range ranges[] = {{0, 0, 1}, {1, 3, 7}, {128, 256, 1024}, {901, 17, 4099}};

Bytes bytes(std::uint64_t seed, std::size_t size = room) { return noise<std::uint8_t>(size, seed); }

// What a copy leaves in `to`.
Bytes copied(Bytes to, const Bytes& from, const Range& range) {
  std::copy_n(&from[range.from], range.size, &to[range.to]);
  return to;
}

std::string name_of(const Range& range) {
  return fmt::format("{} bytes from offset {} to offset {}", range.size, range.from, range.to);
}

void buffers_hold_their_bytes(Bench& bench) {
  std::vector<Buffer> buffers;
  for (const std::size_t size : {1, 127, 128, 4097, (1 << 20) + 3})
    buffers.push_back(bench.upload(bytes(size, size)));
  for (const Buffer& buffer : buffers)
    expect_same(bench.download<std::uint8_t>(buffer), bytes(buffer.size(), buffer.size()),
                "written and read back");
}

void freed_memory_can_be_had_again(Bench& bench) {
  for (std::uint64_t round = 0; round < 8; ++round) {
    expect_same(bench.download<std::uint8_t>(bench.upload(bytes(round))), bytes(round),
                "a buffer after others were freed");
    must(bench.device.trim_pool());
    expect(must(bench.device.pool()).idle_bytes == 0, "the pool keeps memory after a trim");
  }
}

void writes_keep_to_their_range(Bench& bench) {
  const Bytes& from = bench.keep(bytes(1));
  for (const Range& range : ranges) {
    const Buffer to = bench.upload(bytes(2));
    must(bench.queue.write_async(to, range.to, std::span(from).subspan(range.from, range.size)));
    expect_same(bench.download<std::uint8_t>(to), copied(bytes(2), from, range), name_of(range));
  }
}

void reads_keep_to_their_range(Bench& bench) {
  const Buffer from = bench.upload(bytes(1));
  for (const Range& range : ranges) {
    Bytes& to = bench.keep(bytes(2));
    must(bench.queue.read(std::span(to).subspan(range.to, range.size), from, range.from));
    expect_same(to, copied(bytes(2), bytes(1), range), name_of(range));
  }
}

void expect_copies(Bench& bench, const auto& copy) {
  for (const Range& range : ranges) {
    const Buffer to = bench.upload(bytes(2));
    must(copy(to, range));
    expect_same(bench.download<std::uint8_t>(to), copied(bytes(2), bytes(1), range),
                name_of(range));
  }
}

void copies_keep_to_their_range(Bench& bench) {
  const Buffer from = bench.upload(bytes(1));
  expect_copies(bench, [&](const Buffer& to, const Range& range) {
    return bench.queue.copy(to, range.to, from, range.from, range.size);
  });
  must(bench.queue.copy(from, 3001, from, 5, 1999));
  expect_same(bench.download<std::uint8_t>(from), copied(bytes(1), bytes(1), Range{3001, 5, 1999}),
              "within one buffer");
}

template <class Pattern>
void expect_fills(Bench& bench) {
  constexpr std::size_t count = 5003;
  for (const auto& [first, size] : {std::pair{0, 1}, {3, 5}, {1, 5001}}) {
    std::vector<Pattern> wanted = noise<Pattern>(count, 1);
    const Buffer buffer = bench.upload(wanted);
    Pattern& pattern = bench.keep(static_cast<Pattern>(0x0123456789ABCDEF));
    std::fill_n(&wanted[first], size, pattern);
    must(bench.queue.fill(buffer, first * sizeof pattern, size * sizeof pattern, pattern));
    pattern = 0;
    expect_same(bench.download<Pattern>(buffer), wanted,
                fmt::format("{} patterns of {} bytes", size, sizeof pattern));
  }
}

void fills_keep_to_their_range(Bench& bench) {
  expect_fills<std::uint8_t>(bench);
  expect_fills<std::uint16_t>(bench);
  expect_fills<std::uint32_t>(bench);
  expect_fills<std::uint64_t>(bench);
}

struct BoxCopy {
  kernport_pitched to;
  kernport_pitched from;
  BoxSize box;
};

Bytes copied(Bytes to, const Bytes& from, const BoxCopy& copy) {
  const auto row_start = [&](const kernport_pitched& place, std::size_t row, std::size_t slice) {
    const std::size_t pitch = place.row_pitch != 0 ? place.row_pitch : copy.box.row_bytes;
    return place.offset + row * pitch +
           slice * (place.slice_pitch != 0 ? place.slice_pitch : pitch * copy.box.rows);
  };
  for (std::size_t slice = 0; slice < copy.box.slices; ++slice)
    for (std::size_t row = 0; row < copy.box.rows; ++row)
      std::copy_n(&from[row_start(copy.from, row, slice)], copy.box.row_bytes,
                  &to[row_start(copy.to, row, slice)]);
  return to;
}

void boxes_keep_to_their_rows(Bench& bench) {
  const Bytes& host = bench.keep(bytes(1));
  const Buffer from = bench.upload(host);
  for (const BoxCopy& copy : {BoxCopy{{5}, {9}, {100, 1, 1}},
                              {{70, 64}, {3, 41}, {13, 9, 1}},
                              {{0, 32, 320}, {1111, 48, 336}, {16, 5, 4}},
                              {{2}, {7, 19, 190}, {1, 6, 3}},
                              {{1, 20, 171}, {4}, {11, 3, 5}},
                              // These end with the buffer, before the gap after their last row.
                              {{room - 1060, 1000}, {0, room - 60}, {60, 2, 1}},
                              {{6}, {room - 2070, 30, 2000}, {10, 3, 2}}}) {
    const auto& [to_place, from_place, box] = copy;
    const Bytes wanted = copied(bytes(2), host, copy);
    const auto name = fmt::format("{} by {} by {} bytes", box.row_bytes, box.rows, box.slices);
    const Buffer copied_to = bench.upload(bytes(2)), written = bench.upload(bytes(2));
    Bytes& read = bench.keep(bytes(2));
    must(bench.queue.copy_box(copied_to, to_place, from, from_place, box));
    must(bench.queue.write_box(written, to_place, host, from_place, box));
    must(bench.queue.read_box(read, to_place, from, from_place, box));
    expect_same(bench.download<std::uint8_t>(copied_to), wanted, "a copy of " + name);
    expect_same(bench.download<std::uint8_t>(written), wanted, "a write of " + name);
    expect_same(read, wanted, "a read of " + name);
  }
}

// Another device of the backend, or else the same one.
Device find_peer(const Device& device) {
  for (const char* index : {"0", "1"})
    if (const auto other = Device::open({std::string(device.backend()), index});
        other && *other != device)
      return *other;
  return device;
}

void peer_copies_follow_both_queues(Bench& bench) {
  const Device peer = find_peer(bench.device);
  const Queue there = must(peer.queue());
  const Buffer far = must(peer.allocate(room)), near = bench.upload(bytes(3));
  bench.delay(bench.queue);
  must(bench.queue.write_async(near, 0, bench.keep(bytes(1))));
  must(copy_between(there, far, 0, bench.queue, near, 0, room));
  must(bench.queue.fill(near, std::uint8_t{0}));
  expect_copies(bench, [&](const Buffer& to, const Range& range) {
    return copy_between(bench.queue, to, range.to, there, far, range.from, range.size);
  });
}

// The host and the device each see what the other has stored.
void expect_shared_with_host(Bench& bench, const Buffer& shared) {
  const std::span<std::uint8_t> host = shared.on_host<std::uint8_t>();
  expect(host.size() == room, "the host cannot reach it");
  const Buffer plain = bench.upload(bytes(2));
  std::ranges::copy(bytes(1), host.begin());
  must(bench.queue.copy(plain, 7, shared, 100, 1000));
  must(bench.queue.copy(shared, 2001, plain, 3000, 999));
  expect_same(bench.download<std::uint8_t>(plain), copied(bytes(2), bytes(1), Range{7, 100, 1000}),
              "what the host stored");
  expect_same(Bytes(host.begin(), host.end()), copied(bytes(1), bytes(2), Range{2001, 3000, 999}),
              "what the device stored");
}

void expect_kernels_reach(Bench& bench, const Buffer& shared) {
  if (!bench.has_sample("basic")) return;
  const std::span<std::uint32_t> host = shared.on_host<std::uint32_t>().first(64);
  const Words before(host.begin(), host.end());
  must(bench.queue.launch(bench.kernel("stir"), over(host.size()), shared, 5U));
  must(bench.queue.finish());
  expect_same(Words(host.begin(), host.end()), stirred(before, {5}), "what a kernel stored");
}

void pinned_memory_is_shared(Bench& bench) {
  const Buffer pinned = must(bench.device.allocate_pinned(room));
  expect_shared_with_host(bench, pinned);
  if ((bench.info.features & KERNPORT_FEATURE_PINNED_ARGUMENTS) != 0)
    expect_kernels_reach(bench, pinned);
}

void borrowed_memory_is_shared(Bench& bench) {
  struct alignas(4096) Pages {
    std::uint8_t bytes[room];
  };
  const Buffer borrowed = must(bench.device.borrow(std::span(bench.keep(Pages{}).bytes)));
  expect_shared_with_host(bench, borrowed);
  expect_kernels_reach(bench, borrowed);
}

void managed_memory_is_shared(Bench& bench) {
  const Buffer managed = must(bench.device.allocate_managed(room));
  for (const kernport_advice advice : {KERNPORT_ADVICE_READ_MOSTLY, KERNPORT_ADVICE_PREFER_DEVICE,
                                       KERNPORT_ADVICE_PREFER_HOST, KERNPORT_ADVICE_NONE}) {
    must(managed.advise(advice));
    expect_shared_with_host(bench, managed);
    for (const bool to_host : {false, true}) {
      must(bench.queue.prefetch(managed, 0, room, to_host));
      must(bench.queue.finish());
      expect_kernels_reach(bench, managed);
    }
  }
}

}  // namespace

Checks memory_checks() {
  return {
      {"memory/buffers hold their bytes", buffers_hold_their_bytes},
      {"memory/freed memory can be had again", freed_memory_can_be_had_again},
      {"memory/writes keep to their range", writes_keep_to_their_range},
      {"memory/reads keep to their range", reads_keep_to_their_range},
      {"memory/copies keep to their range", copies_keep_to_their_range},
      {"memory/fills keep to their range", fills_keep_to_their_range},
      {"memory/boxes keep to their rows", boxes_keep_to_their_rows},
      {"memory/peer copies follow both queues", peer_copies_follow_both_queues},
      {"memory/pinned memory is shared", pinned_memory_is_shared, "pinned/1"},
      {"memory/borrowed memory is shared", borrowed_memory_is_shared, "borrow/1"},
      {"memory/managed memory is shared", managed_memory_is_shared, "managed/1"},
  };
}

}  // namespace kernport::conformance

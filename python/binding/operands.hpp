// The arrays of one launch: which queue it goes to, and its order with all else on them.
#pragma once

#include <memory_resource>

#include "streams.hpp"

namespace kernport::python {

class Operands {
 public:
  explicit Operands(std::size_t most) { taken_.reserve(most); }

  // Null unless it is an Array, or has a stream. `name` is for the refusal of a read-only one.
  const kernport_array* take(nb::handle array, bool is_written, std::string_view name);

  // That of `with`, or else the first stream, or else that of the first Array. With no arrays it is
  // that of the device, which may be null.
  std::shared_ptr<Lane> begin(Machine* machine);
  void end(const Lane& lane) const;

 private:
  struct Taken {
    explicit Taken(nb::handle object) : array(object) {}

    nb::handle array;
    const Strided* cells = nullptr;  // if it is an Array
    Streamed streamed;               // otherwise
  };

  LastStream last_stream_;
  std::array<std::byte, 4096> room_;  // so that most calls allocate nothing
  std::pmr::monotonic_buffer_resource memory_{room_.data(), room_.size()};
  std::pmr::vector<Taken> taken_{&memory_};
};

}  // namespace kernport::python

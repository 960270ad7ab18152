// How a launch's arguments reach the driver.
#pragma once

#include <bit>
#include <kernport/sdk/types.hpp>
#include <optional>

namespace kernport::cuda_family {

struct Signature {
  [[nodiscard]] Failure wrong_count(std::size_t given) const;
  [[nodiscard]] Failure wrong_size(std::size_t at, std::size_t given) const;

  std::string name;
  std::optional<std::vector<std::size_t>> sizes;  // of the parameters, if they are known
};

// A pointer to each argument's value. One that is reused allocates nothing.
template <class Buffer, class View>
class Parameters {
 public:
  // Valid until the next call, and as long as the arguments' values. A driver reads as many
  // arguments and bytes as the kernel declares, whatever it is given, so others are refused.
  [[nodiscard]] Result<void**> point_to(const Signature& signature, sdk::Arguments arguments) {
    const auto& sizes = signature.sizes;
    if (sizes && sizes->size() != arguments.size()) return signature.wrong_count(arguments.size());
    if (pointers_.size() < arguments.size()) {
      handles_.resize(arguments.size());
      pointers_.resize(arguments.size());
    }
    for (std::size_t at = 0; at < arguments.size(); ++at) {
      const sdk::Argument& argument = arguments[at];
      std::size_t size = sizeof handles_[at];
      pointers_[at] = &handles_[at];
      if (const auto* buffer = sdk::buffer_of<Buffer>(argument)) {
        handles_[at] = std::bit_cast<std::uint64_t>(buffer->at(argument.offset));
      } else if (const auto* view = sdk::view_of<View>(argument)) {
        handles_[at] = view->word();
      } else {
        pointers_[at] = const_cast<void*>(argument.value);  // the driver only reads it
        size = argument.size;
      }
      if (sizes && (*sizes)[at] != size) return signature.wrong_size(at, size);
    }
    return arguments.empty() ? nullptr : pointers_.data();
  }

 private:
  std::vector<void*> pointers_;
  std::vector<std::uint64_t> handles_;
};

}  // namespace kernport::cuda_family

// A shared library, loaded from memory.
#pragma once

#include <kernport/sdk/types.hpp>

namespace kernport::cpu {

class Code {
 public:
  struct Variable {
    std::span<std::byte> bytes;  // empty if there is none
    bool writable = false;
  };

  // Refuses what is no whole library, or needs instructions that this processor lacks.
  [[nodiscard]] static Result<Code> load(std::string_view binary);

  // These find only what the library itself defines.
  [[nodiscard]] void* function(const char* name) const;
  [[nodiscard]] Variable variable(const char* name) const;  // not on Windows

 private:
  struct Loaded;

  explicit Code(std::shared_ptr<const Loaded> loaded) : loaded_(std::move(loaded)) {}

  std::shared_ptr<const Loaded> loaded_;
};

}  // namespace kernport::cpu

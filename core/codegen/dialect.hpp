// A plugin's way of spelling code: templates under string keys. See docs/dialects.md.
#pragma once

#include <kernport/base.h>

#include <kernport/result.hpp>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include "codegen/ir/graph.hpp"

namespace kernport::codegen {

// What a template is wanted for.
struct Form {
  std::string_view name;
  Type type = Type::boolean;  // what it works on
  int lanes = 1;
};

class Dialect {
 public:
  enum class Model : std::uint8_t {
    groups,  // many work items, each with a few cells
    loops,   // one call for each group, which loops over its cells
  };

  [[nodiscard]] static Result<Dialect> read(std::span<const kernport_dialect_entry> entries);

  Model model() const { return model_; }
  int vector_bytes() const { return vector_bytes_; }

  // Of the items that can shuffle values; 0 if none can.
  int subgroup_size() const { return subgroup_size_; }

  // For a device with no images, and for binaries that must suit any device.
  void forgo_textures();

  // These give an empty view where the dialect has no such template.
  std::string_view find(std::string_view key) const;
  // The most specific of NAME.TYPE, NAME.float or NAME.integer, and NAME. A form with lanes looks
  // under "vector.", and first for NAME.TYPExLANES.
  std::string_view find(const Form& form) const;
  // The template of an operation, given the type of its first operand and of its result.
  std::string_view find(Op op, std::uint64_t payload, Type operand, Type result, int lanes) const;

 private:
  std::map<std::string, std::string, std::less<>> templates_;
  Model model_ = Model::groups;
  int vector_bytes_ = 0;
  int subgroup_size_ = 0;
};

// The key under which an operation's template stands.
std::string_view key_of(Op op, std::uint64_t payload);

}  // namespace kernport::codegen

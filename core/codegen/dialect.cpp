#include "codegen/dialect.hpp"

#include <bit>
#include <charconv>

#include "codegen/ir/functions.hpp"
#include "support/fail.hpp"

namespace kernport::codegen {

Result<Dialect> Dialect::read(std::span<const kernport_dialect_entry> entries) {
  Dialect dialect;
  for (const auto& [key, text] : entries)
    if (key != nullptr && text != nullptr) dialect.templates_[key] = text;

  if (const auto grammar = dialect.find("grammar"); grammar != "1")
    return fail(Status::unsupported, "the dialect's entry 'grammar' is '{}', and must be '1'",
                grammar);

  const auto model = dialect.find("model");
  if (model != "groups" && model != "loops")
    return fail(Status::unsupported,
                "the dialect's entry 'model' is '{}', and must be 'groups' or 'loops'", model);
  dialect.model_ = model == "groups" ? Model::groups : Model::loops;

  for (const auto& [key, size] : {std::pair{"vector.bytes", &dialect.vector_bytes_},
                                  {"subgroup.size", &dialect.subgroup_size_}}) {
    const std::string_view digits = dialect.find(key);
    if (digits.empty()) continue;
    std::from_chars(digits.data(), digits.data() + digits.size(), *size);
    if (*size <= 0 || !std::has_single_bit(static_cast<unsigned>(*size)))
      return fail(Status::unsupported,
                  "the dialect's entry '{}' is '{}', and must be a power of two", key, digits);
  }
  return dialect;
}

void Dialect::forgo_textures() {
  std::erase_if(templates_, [](const auto& entry) { return entry.first.starts_with("texture."); });
}

std::string_view Dialect::find(std::string_view key) const {
  const auto found = templates_.find(key);
  return found == templates_.end() ? std::string_view() : found->second;
}

std::string_view Dialect::find(const Form& form) const {
  const std::string stem = std::string(form.lanes > 1 ? "vector." : "").append(form.name);
  const std::string typed = (stem + '.').append(name_of(form.type));
  const std::array keys = {
      form.lanes > 1 ? typed + 'x' + std::to_string(form.lanes) : typed,
      typed,
      is_integer(form.type) ? stem + ".integer"
      : is_float(form.type) ? stem + ".float"
                            : stem,
      stem,
  };
  // An empty template ends the search, so a dialect can withhold one case of a general form.
  for (const std::string& key : keys)
    if (const auto found = templates_.find(key); found != templates_.end()) return found->second;
  return {};
}

std::string_view Dialect::find(Op op, std::uint64_t payload, Type operand, Type result,
                               int lanes) const {
  const std::string_view key = key_of(op, payload);
  const std::string_view text = find({key, op == Op::select ? result : operand, lanes});
  return text.empty() && op == Op::call ? find({"call", result, lanes}) : text;
}

std::string_view key_of(Op op, std::uint64_t payload) {
  switch (op) {
    case Op::convert: return "convert";
    case Op::negate: return "negate";
    case Op::add: return "add";
    case Op::subtract: return "subtract";
    case Op::multiply: return "multiply";
    case Op::divide: return "divide";
    case Op::quotient: return "quotient";
    case Op::remainder: return "remain";
    case Op::bit_not: return "bit_not";
    case Op::bit_and: return "bit_and";
    case Op::bit_or: return "bit_or";
    case Op::bit_xor: return "bit_xor";
    case Op::shift_left: return "shift_left";
    case Op::shift_right: return "shift_right";
    case Op::less: return "less";
    case Op::less_equal: return "less_equal";
    case Op::equal: return "equal";
    case Op::not_equal: return "not_equal";
    case Op::logical_not: return "not";
    case Op::logical_and: return "and";
    case Op::logical_or: return "or";
    case Op::select: return "select";
    case Op::call: return functions[payload].name;
    case Op::sample:
      return payload == 1 ? "texture.1d" : payload == 2 ? "texture.2d" : "texture.3d";
    case Op::bitcast: return "bitcast";
    case Op::from_half: return "from_half";
    case Op::to_half: return "to_half";
    case Op::splat: return "splat";
    case Op::pack: return "pack";
    case Op::lane: return "lane";
    case Op::shuffle: return "subgroup.shuffle";
    case Op::slide: return "slide";
    default: return "an operation that is lowered before printing";
  }
}

}  // namespace kernport::codegen

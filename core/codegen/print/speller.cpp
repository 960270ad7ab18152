#include "codegen/print/speller.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>

namespace kernport::codegen {
namespace {

constexpr Type mask_of(Type type) {
  switch (size_of(type)) {
    case 1: return Type::i8;
    case 2: return Type::i16;
    case 4: return Type::i32;
    default: return Type::i64;
  }
}

// The shortest digits that read back exactly, even in a compiler that goes by way of a double.
std::string digits_of(float number) {
  const std::string digits = fmt::format("{}", number);
  double wide = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), wide);
  return static_cast<float>(wide) == number ? digits : fmt::format("{}", double{number});
}

}  // namespace

Code Speller::type(Type type, int lanes) {
  const auto [entry, is_new] = types_.try_emplace({type, lanes});
  if (is_new) entry->second = {form({"type", type, lanes}, {}).text};
  return entry->second;
}

Code Speller::literal(Type type, std::uint64_t bits) {
  if (is_float(type)) return real_literal(type, bits);
  const std::uint64_t sign = is_signed(type) ? std::uint64_t{1} << (bits_of(type) - 1) : 0;
  if ((bits & sign) == 0) return form({"literal", type}, {{"0", {std::to_string(bits)}}});
  // The least integer has no positive twin to negate.
  if (bits == sign)
    return fill(dialect_.find({"bit_not", type}), {"bit_not", type},
                {{"0", literal(type, bits - 1)}});
  return form({"negate", type}, {{"0", literal(type, sign - (bits - sign))}});
}

Code Speller::real_literal(Type type, std::uint64_t bits) {
  const auto single = std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  const double number = type == Type::f32 ? single : std::bit_cast<double>(bits);
  if (!std::isfinite(number)) {
    const Type word = type == Type::f32 ? Type::u32 : Type::u64;
    return fill(dialect_.find({"bitcast", word}), {"bitcast", type},
                {{"0", literal(word, bits)}, {"from", this->type(word, 1)}});
  }
  std::string digits =
      type == Type::f32 ? digits_of(std::abs(single)) : fmt::format("{}", std::abs(number));
  if (digits.find_first_of(".e") == std::string::npos) digits += ".0";
  const Code size = form({"literal", type}, {{"0", {digits}}});
  return std::signbit(number) ? form({"negate", type}, {{"0", size}}) : size;
}

Code Speller::form(const Form& form, const Parts& parts) {
  return fill(dialect_.find(form), form, parts);
}

Code Speller::fill(std::string_view text, const Form& form, const Parts& parts) {
  if (text.empty())
    return complain(fmt::format("has no entry '{}{}' for {}", form.lanes > 1 ? "vector." : "",
                                form.name, name_of(form.type)));
  note_helper(form);
  return expand(text, [&](std::string_view name) -> Code {
    for (const auto& [key, code] : parts)
      if (key == name) return code;
    if (name == "type") return type(form.type, form.lanes);
    if (name == "scalar") return type(form.type, 1);
    if (name == "mask") return type(mask_of(form.type), form.lanes);
    if (name == "tag") return {std::string(name_of(form.type))};
    if (name == "lanes") return {std::to_string(form.lanes)};
    if (name == "bytes") return {std::to_string(form.lanes * size_of(form.type))};
    return complain(
        fmt::format("uses '${}' in its entry '{}', which has no such part", name, form.name));
  });
}

std::string Speller::declarations() {
  std::string text;
  for (const auto& [key, code] : types_) {
    const Form declaration{"declare", key.first, key.second};
    if (declaration.lanes > 1 && !dialect_.find(declaration).empty())
      text += form(declaration, {}).text + '\n';
  }
  for (const std::string& helper : helpers_) text += helper + '\n';
  return text;
}

void Speller::note_helper(const Form& form) {
  if (!forms_.emplace(form.name, form.type, form.lanes).second) return;
  const std::string key = std::string("helper.").append(form.name);
  const Form helper{key, form.type, form.lanes};
  if (dialect_.find(helper).empty()) return;
  std::string text = this->form(helper, {}).text;
  if (std::ranges::find(helpers_, text) == helpers_.end()) helpers_.push_back(std::move(text));
}

Code Speller::complain(std::string complaint) {
  if (complaint_.empty()) complaint_ = std::move(complaint);
  return {};
}

}  // namespace kernport::codegen

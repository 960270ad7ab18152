// Mutations of kernel text that often leave its syntax sound, so that they reach its meaning: a
// phrase gives way to another of its kind. Nearly all changes of bytes end at a syntax error.
#include <algorithm>
#include <cctype>
#include <random>
#include <string>
#include <string_view>
#include <vector>

extern "C" std::size_t LLVMFuzzerMutate(char* data, std::size_t size, std::size_t most);

namespace kernport::fuzz {
namespace {

enum class Phrase { word, operand, sign, line, count };

constexpr std::string_view extremes =
    "0 1 2 3 (-1) 0.5 (-0.0) 1e308 1e-320 inf nan true 255 1024 (-1024) 65536 2147483647 "
    "2147483648 "
    "(-2147483648) 4294967296 9223372036854775807 (-9223372036854775808) 18446744073709551616 "
    "f16 bf16 f32 f64 i8 i16 i32 i64 u8 u16 u32 u64 bool ([]) ([1]) ([1, 2]) ([[1, 2], [3, 4]]) "
    "+ - * / // % ** << >> & | ^ @ < == += *=";

bool is_in_word(unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '.'; }
bool is_in_sign(char c) { return std::string_view("+-*/%<>=!&|^@").find(c) != std::string::npos; }

std::size_t length_of_run(std::string_view text, auto belongs) {
  return std::ranges::find_if_not(text, belongs) - text.begin();
}

// A word and the brackets after it, or brackets alone.
std::size_t length_of_operand(std::string_view text) {
  std::size_t length = length_of_run(text, is_in_word);
  for (int depth = 0; length < text.size(); ++length) {
    if (text[length] == '(' || text[length] == '[') ++depth;
    if (depth == 0) break;
    if (text[length] == ')' || text[length] == ']') --depth;
  }
  return length;
}

std::size_t length_of(Phrase kind, std::string_view text) {
  switch (kind) {
    case Phrase::word: return length_of_run(text, is_in_word);
    case Phrase::operand: return length_of_operand(text);
    case Phrase::sign: return length_of_run(text, is_in_sign);
    default: return std::min(text.find('\n'), text.size());
  }
}

// Empty if there is none. Comments are passed over.
std::string_view pick(Phrase kind, std::string_view text, std::minstd_rand& random) {
  std::vector<std::string_view> phrases;
  while (!text.empty()) {
    const std::size_t length = text[0] == '#' ? 0 : length_of(kind, text);
    if (length > 0) phrases.push_back(text.substr(0, length));
    // Operands nest, so the next may begin inside this one.
    const Phrase step = text[0] == '#'            ? Phrase::line
                        : kind == Phrase::operand ? Phrase::word
                                                  : kind;
    text.remove_prefix(std::max<std::size_t>(length_of(step, text), 1));
  }
  return phrases.empty() ? text : phrases[random() % phrases.size()];
}

std::size_t graft(std::string_view text, std::string_view donor, std::minstd_rand& random,
                  char* out, std::size_t most) {
  const auto kind = static_cast<Phrase>(random() % static_cast<unsigned>(Phrase::count));
  const std::string_view old = pick(kind, text, random);
  std::string fresh(pick(kind, donor, random));
  if (kind == Phrase::line && random() % 2 == 0) fresh.append("\n").append(old);
  return std::string(text).replace(old.data() - text.data(), old.size(), fresh).copy(out, most);
}

}  // namespace

extern "C" std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t most,
                                               unsigned seed) {
  std::minstd_rand random(seed);
  const std::string_view text(data, size);
  switch (random() % 4) {
    case 0: return LLVMFuzzerMutate(data, size, most);
    case 1: return graft(text, extremes, random, data, most);
    default: return graft(text, text, random, data, most);
  }
}

extern "C" std::size_t LLVMFuzzerCustomCrossOver(const char* data, std::size_t size,
                                                 const char* other, std::size_t other_size,
                                                 char* out, std::size_t most, unsigned seed) {
  std::minstd_rand random(seed);
  return graft({data, size}, {other, other_size}, random, out, most);
}

}  // namespace kernport::fuzz

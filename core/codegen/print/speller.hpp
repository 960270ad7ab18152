// Spells types, literals and forms in one dialect, and remembers what it had to do without.
#pragma once

#include <set>

#include "codegen/dialect.hpp"
#include "codegen/print/code.hpp"

namespace kernport::codegen {

class Speller {
 public:
  // Placeholders beyond those that every form has for its type.
  using Parts = std::vector<std::pair<std::string_view, Code>>;

  explicit Speller(const Dialect& dialect) : dialect_(dialect) {}

  const Dialect& dialect() const { return dialect_; }

  Code type(Type type, int lanes);
  Code literal(Type type, std::uint64_t bits);
  Code form(const Form& form, const Parts& parts);
  // As `form`, for a template that was found another way.
  Code fill(std::string_view text, const Form& form, const Parts& parts);

  // What the vector types and the forms that were spelt need at the top of the source.
  std::string declarations();
  // The first thing that the dialect lacked, or nothing.
  const std::string& complaint() const { return complaint_; }

 private:
  Code real_literal(Type type, std::uint64_t bits);
  void note_helper(const Form& form);
  Code complain(std::string complaint);

  const Dialect& dialect_;
  std::map<std::pair<Type, int>, Code> types_;
  std::set<std::tuple<std::string, Type, int>> forms_;
  std::vector<std::string> helpers_;
  std::string complaint_;
};

}  // namespace kernport::codegen

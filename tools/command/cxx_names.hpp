// Users' names and text, spelt so that C++ takes them as nothing else.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace kernport::command {

// The name itself where C++ allows it. The result is ASCII, with \uXXXX for other letters.
std::string cxx_identifier(std::string_view name);

// The same for names that share a scope. No two results are equal.
std::vector<std::string> cxx_identifiers(std::span<const std::string> names);

// A string literal, in ASCII.
std::string cxx_string(std::string_view text);

}  // namespace kernport::command

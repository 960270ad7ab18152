// Reads a program or its binary from a file, or for "-" from standard input.
#include "program_file.hpp"

#include <array>
#include <cerrno>
#include <cstdio>
#include <fstream>
#include <iostream>
#include <system_error>

#include "console.hpp"
#include "platform/system.hpp"

namespace kernport::command {
namespace {

// Stops soon after `max_bytes`, so a huge or endless file need not be read to its end.
Result<std::string> read_file(const std::string& path, std::size_t max_bytes) {
  std::ifstream named;
  if (path != "-") named.open(platform::path_from(path), std::ios::binary);
  std::istream& file = path == "-" ? std::cin : named;
  std::string text;
  for (std::array<char, 1 << 16> block{}; file && text.size() <= max_bytes;) {
    file.read(block.data(), block.size());
    text.append(block.data(), file.gcount());
  }
  // To std::cin, an error looks like the end.
  if ((!file && !file.eof()) || (path == "-" && std::ferror(stdin) != 0))
    return refuse("cannot read '{}': {}", path, std::generic_category().message(errno));
  return text;
}

}  // namespace

Result<std::string> read_text(const std::string& path) {
  constexpr std::size_t max_text = 16 << 20;  // the parser refuses more
  return read_file(path, max_text);
}

Result<Program> parse_program(const std::string& text, const std::string& path) {
  KERNPORT_LET(program, Program::parse(text, path));
  tell_line(program.warnings());
  return program;
}

Result<Program> read_program(const std::string& path) {
  KERNPORT_LET(text, read_text(path));
  return parse_program(text, path);
}

Result<Module> read_binary(const std::string& path, const Device& device) {
  constexpr std::size_t max_binary = 256 << 20;
  KERNPORT_LET(bytes, read_file(path, max_binary));
  if (bytes.size() > max_binary) return refuse("'{}' is too large to be a program's binary", path);
  Result<Module> module = device.load(bytes);
  if (!module)
    module.error().message =
        fmt::format("cannot load '{}' on {} (backend '{}', which KERNPORT_BACKEND changes): {}",
                    path, device.info().name, device.backend(), module.error().message);
  return module;
}

}  // namespace kernport::command

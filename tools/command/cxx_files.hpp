// The C++ header and source that carry a program into an application.
#pragma once

#include <kernport/program.hpp>
#include <string>
#include <vector>

namespace kernport::command {

struct Embedding {
  struct Code {
    std::string backend;
    Binary binary;
  };

  std::string file_name;
  std::string cxx_namespace;  // already safe
  std::string text;
  Program program;
  std::vector<Code> codes;
};

std::string cxx_header(const Embedding& embedding);
std::string cxx_source(const Embedding& embedding);

}  // namespace kernport::command

// How each system's C compilers make a library of kernels.
#pragma once

#include <string>
#include <vector>

namespace kernport::cpu {

struct Conventions {
  const char* wanted;  // completes "the cpu backend needs"
  const char* library_name;
  std::vector<std::string> compiling;
  std::vector<std::string> linking;
  std::string prelude;  // of every source
};

Conventions conventions();

}  // namespace kernport::cpu

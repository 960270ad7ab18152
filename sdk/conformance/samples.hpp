// Hand-written source for the checks that need some. docs/conformance.md says what each must do.
#pragma once

#include <kernport/runtime/compiler.hpp>
#include <map>
#include <string>

namespace kernport::conformance {

using Samples = std::map<std::string, std::string>;  // by name

Samples c_samples();
Samples cuda_samples(const std::string& prefix);  // "cuda" or "hip"
Samples opencl_samples();

// The dialect's entry "sample.NAME", else ours for the dialect's "language", else nothing.
inline std::string find_sample(const Compiler& compiler, const std::string& name) {
  if (const auto own = compiler.dialect("sample." + name); !own.empty()) return std::string(own);
  const std::string_view language = compiler.dialect("language");
  if (language == "c") return c_samples()[name];
  if (language == "cuda" || language == "hip") return cuda_samples(std::string(language))[name];
  if (language == "opencl") return opencl_samples()[name];
  return {};
}

// The sample "answer" with its header and its option, which make it store 42.
inline Source answer_source(std::string text) {
  return {.text = std::move(text),
          .options = {"-DUNITS=2"},
          .name = "answer",
          .headers = {{"numbers/tens.h", "#define TENS 4\n"}}};
}

}  // namespace kernport::conformance

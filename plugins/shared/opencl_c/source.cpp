#include "source.hpp"

#include "includes.hpp"
#include "stdint.hpp"

namespace kernport::opencl_c {
namespace {

// OpenCL C contracts by default, and has no option against it.
constexpr const char* no_contraction = "#pragma OPENCL FP_CONTRACT OFF\n";

bool allows_contraction(std::string_view option) {
  return option == "-cl-mad-enable" || option == "-cl-unsafe-math-optimizations" ||
         option == "-cl-fast-relaxed-math";
}

}  // namespace

Result<std::string> prepare(const sdk::Source& source) {
  KERNPORT_LET(text, paste_headers(source));
  if (std::none_of(source.options.begin(), source.options.end(), allows_contraction)) {
    text.insert(0, no_contraction);
  }
  return std::move(text);
}

std::string additions() { return std::string(no_contraction).append(stdint_header); }

}  // namespace kernport::opencl_c

// "template/1". The run-time compiler mangles the expressions, and the binary carries the result.
#pragma once

#include <kernport/sdk/extensions/template.hpp>

namespace kernport::cuda_family {

template <class Compiler>
Result<sdk::Compiled> instantiate(const Compiler& compiler, const sdk::Source& source,
                                  std::span<const std::string> expressions) {
  return compiler.compile(source, expressions);
}

template <class Compiler>
[[nodiscard]] sdk::Extension template_extension() {
  return sdk::make_template_extension<Compiler, instantiate<Compiler>>();
}

}  // namespace kernport::cuda_family

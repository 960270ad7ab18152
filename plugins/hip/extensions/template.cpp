// "template/1". hiprtc mangles the expressions, and the binary carries the result.
#include <kernport/sdk/extensions/template.hpp>

#include "extensions.hpp"

namespace kernport::hip {
namespace {

Result<sdk::Compiled> instantiate(const Compiler& compiler, const sdk::Source& source,
                                  std::span<const std::string> expressions) {
  return compiler.compile(source, expressions);
}

}  // namespace

sdk::Extension template_extension() {
  return sdk::make_template_extension<Compiler, instantiate>();
}

}  // namespace kernport::hip

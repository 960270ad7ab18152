// "link/1": one shared library from several objects.
#include <kernport/sdk/extensions/link.hpp>

#include "driver/toolchain.hpp"
#include "extensions.hpp"

namespace kernport::cpu {
namespace {

Result<sdk::Compiled> link(const Compiler& compiler, std::span<const sdk::Source> sources) {
  return build_library(compiler.architecture(), sources);
}

}  // namespace

sdk::Extension link_extension() { return sdk::make_link_extension<Compiler, link>(); }

}  // namespace kernport::cpu

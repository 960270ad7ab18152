// "link/1": clCompileProgram for each source, and then clLinkProgram.
#include <kernport/sdk/extensions/link.hpp>

#include "extensions.hpp"

namespace kernport::opencl {
namespace {

Result<sdk::Compiled> link(const Compiler& compiler, std::span<const sdk::Source> sources) {
  return compiler.link(sources);
}

}  // namespace

sdk::Extension link_extension() { return sdk::make_link_extension<Compiler, link>(); }

}  // namespace kernport::opencl

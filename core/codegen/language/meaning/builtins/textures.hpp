// Sampling through a device's texture units. See docs/language/textures.md.
#pragma once

#include "codegen/language/meaning/builtins/forms.hpp"

namespace kernport::codegen::language {

// sample_linear, with leave to use a texture.
Result<Value> sample_texture(const Invocation& call);

}  // namespace kernport::codegen::language

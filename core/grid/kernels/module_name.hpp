// Names a module after its kernels, for the cache's listing, traces and a compiler's messages.
#pragma once

#include <algorithm>
#include <functional>
#include <string>

namespace kernport::grid {

template <class Kernels, class NameOf = std::identity>
std::string name_of_module(const Kernels& kernels, NameOf name_of = {}) {
  constexpr std::size_t most = 4;
  std::string name;
  for (std::size_t at = 0; at < std::min(kernels.size(), most); ++at)
    name.append(at == 0 ? "" : "+").append(std::invoke(name_of, kernels[at]));
  return name;
}

}  // namespace kernport::grid

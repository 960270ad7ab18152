// What `init`, `step` and `finish` list.
#pragma once

#include <variant>
#include <vector>

namespace kernport::codegen {

struct Call {
  int kernel = 0;
};

struct Swap {
  int first = 0;  // two fields of one type and one number of components
  int second = 0;
};

using Block = std::vector<std::variant<Call, Swap>>;

}  // namespace kernport::codegen

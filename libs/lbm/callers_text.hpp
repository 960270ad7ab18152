// The caller's text shares a file with the method. These checks keep it from changing the method.
#pragma once

#include <kernport/result.hpp>
#include <string>
#include <string_view>

namespace kernport::lbm {

// With no BOM, and with LF for each of the language's line ends. The checks take such text.
std::string plain_text(std::string_view text);

// `what` names it in the error.
Result<> check_expression(std::string_view what, std::string_view expression);
Result<> check_declarations(std::string_view declarations);

}  // namespace kernport::lbm

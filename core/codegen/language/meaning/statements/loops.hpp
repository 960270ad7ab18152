// Loops that run on the device. Whatever a round changes is carried to the next in a Local.
#pragma once

#include "codegen/language/meaning/statements/frame.hpp"

namespace kernport::codegen::language {

// `round` runs the statements, given the counter if the opening step has one. It may be called
// several times, since only a trial shows what changes, and to which type.
Result<> run_time_loop(Frame& frame, const Step& opening, const syntax::Statements& statements,
                       Place at, const std::function<Result<>(std::optional<Expr>)>& round);

}  // namespace kernport::codegen::language

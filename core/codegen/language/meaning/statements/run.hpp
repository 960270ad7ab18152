// What each statement means. They are run once, on values that stand for those of every cell.
#pragma once

#include "codegen/language/meaning/statements/frame.hpp"

namespace kernport::codegen::language {

// run.cpp. A block has names of its own.
Result<> run_block(Frame& frame, const syntax::Statements& statements, Place at);
// Refuses `what` in a function, which gives a value and does nothing else.
Result<> require_kernel(const Frame& frame, std::string_view what, Place at);
Result<Type> type_of_local(const Frame& frame, syntax::Name written);

// variables.cpp
Result<> run(Frame& frame, const syntax::Let& let, Place at);
Result<> run(Frame& frame, const syntax::Var& var, Place at);
Result<> assign_variable(Frame& frame, const Binding& variable, const syntax::Assignment& written);
// The value that an assignment gives its target. `old` is asked only for `+=` and the like.
Result<Value> assigned_value(Frame& frame, const syntax::Assignment& written,
                             const std::function<Result<Value>()>& old);
// Converts to the slot's type, if it has one.
Result<> set_slot(Frame& frame, const Slot& slot, const Value& value, std::string_view name);

// stores.cpp
Result<> run(Frame& frame, const syntax::Assignment& assignment, Place at);
Result<> run(Frame& frame, const syntax::Atomic& atomic, Place at);

// reductions.cpp
Result<> run(Frame& frame, const syntax::Reduce& reduce, Place at);

// control.cpp
Result<> run(Frame& frame, const syntax::If& choice, Place at);
Result<> run(Frame& frame, const syntax::For& loop, Place at);
Result<> run(Frame& frame, const syntax::While& loop, Place at);
Result<> run(Frame& frame, const syntax::Break&, Place at);
Result<> run(Frame& frame, const syntax::Continue&, Place at);
Result<> run(Frame& frame, const syntax::Return& exit, Place at);

// groups.cpp
Result<> run(Frame& frame, const syntax::Shared& shared, Place at);
Result<> run(Frame& frame, const syntax::Barrier&, Place at);

}  // namespace kernport::codegen::language

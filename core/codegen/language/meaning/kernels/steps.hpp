// Writes a kernel's body. A condition is no block there: each step under one stands in a `when`.
#pragma once

#include "codegen/language/meaning/statements/flow.hpp"

namespace kernport::codegen::language {

class Steps {
 public:
  struct Mark {
    std::size_t steps = 0;
    std::size_t locals = 0;
    std::size_t meetings = 0;
  };

  Steps(Typing& typing, Kernel& kernel) : typing_(typing), kernel_(kernel) {}

  int add_local(Local local);
  void add(Step step, Guard guard = {});
  // Where the guard fails, the result means nothing.
  Expr give(Step step, Type type, Guard guard = {});

  void assign(int local, Expr value, Guard guard = {});
  Expr fetch(int local);
  // The value as it is here, whatever later steps store.
  Expr pin(std::string name, Expr value);

  // Where each barrier and shuffle stands in the text, in their order.
  std::vector<Place> meetings;

  Mark mark();
  void rewind(Mark mark);

 private:
  void open(Guard guard);
  void close(Guard guard);

  Typing& typing_;
  Kernel& kernel_;
  Guard last_guard_;  // of the last `when`, which ends before this step:
  std::size_t after_last_guard_ = 0;
};

}  // namespace kernport::codegen::language

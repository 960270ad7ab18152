#include "codegen/language/meaning/kernels/steps.hpp"

namespace kernport::codegen::language {

int Steps::add_local(Local local) {
  kernel_.locals.push_back(std::move(local));
  return static_cast<int>(kernel_.locals.size()) - 1;
}

void Steps::add(Step step, Guard guard) {
  open(guard);
  ++typing_.context().operations.built;
  kernel_.body.push_back(std::move(step));
  close(guard);
}

Expr Steps::give(Step step, Type type, Guard guard) {
  open(guard);
  const Expr result = typing_.make(Op::result, type, {}, kernel_.body.size());
  add(std::move(step));
  if (!guard) return result;
  const int local = add_local({"given", type, {}});
  assign(local, result);
  close(guard);
  return fetch(local);
}

void Steps::assign(int local, Expr value, Guard guard) {
  add({Step::assign, {value}, local}, guard);
}

Expr Steps::fetch(int local) {
  return give({Step::fetch, {}, local}, kernel_.locals[static_cast<std::size_t>(local)].type);
}

Expr Steps::pin(std::string name, Expr value) {
  const int local = add_local({std::move(name), kernel_.graph[value].type, {}});
  assign(local, value);
  return fetch(local);
}

Steps::Mark Steps::mark() {
  last_guard_.reset();
  return {kernel_.body.size(), kernel_.locals.size(), meetings.size()};
}

void Steps::rewind(Mark mark) {
  last_guard_.reset();
  kernel_.body.resize(mark.steps);
  kernel_.locals.resize(mark.locals);
  meetings.resize(mark.meetings);
}

void Steps::open(Guard guard) {
  if (!guard) return;
  if (guard == last_guard_ && kernel_.body.size() == after_last_guard_)
    kernel_.body.pop_back();
  else
    add({Step::when, {*guard}});
}

void Steps::close(Guard guard) {
  if (!guard) return;
  add({Step::end});
  last_guard_ = guard;
  after_last_guard_ = kernel_.body.size();
}

}  // namespace kernport::codegen::language

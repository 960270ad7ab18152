// Makes kernels of one cell from what blocks compute: assignments, records' rows and conditions.
#pragma once

#include <set>

#include "codegen/language/meaning/blocks/substitutions.hpp"

namespace kernport::codegen::language {

// It must see the blocks in the order in which they run.
class ScalarStatements {
 public:
  explicit ScalarStatements(Context& context) : context_(context) {}

  // Statements that follow each other share a kernel. Both add to the block.
  Result<> add(std::span<const syntax::ScalarStatement* const> statements,
               Substitutions& substitutions, Block& block);
  Result<> add_exit(const syntax::Expression& condition, Substitutions& substitutions,
                    Block& block);

  // Refuses a kernel that reads a reduction which no call so far has given a value.
  Result<> note_call(int kernel, Place at);

 private:
  using Writer = std::function<Result<>(Typing&, Evaluator&, Kernel&)>;

  Result<Kernel> make_kernel(const std::string& name, const Substitutions& substitutions,
                             const Writer& write);
  Result<> assign(Evaluator& evaluator, const syntax::ScalarStatement& statement,
                  std::map<int, Expr>& published);
  Result<int> record(Evaluator& evaluator, const syntax::ScalarStatement& statement,
                     std::map<int, Expr>& published);
  Result<int> find_record(const Record& record, syntax::Name name);
  int add_total(Type type);
  Result<> check_reads(const Kernel& kernel, std::size_t first_node, Place at) const;

  Context& context_;
  std::set<int> called_;
  std::set<int> reduced_;
  std::map<std::string, int> kernels_named_;
  std::unordered_map<std::string_view, std::pair<int, Place>> records_;
  int conditions_ = 0;
};

// Adds one that users do not see.
inline Call add_made_kernel(Program& program, Kernel kernel) {
  program.kernels.push_back(std::move(kernel));
  ++program.made_kernels;
  return {static_cast<int>(program.kernels.size()) - 1};
}

}  // namespace kernport::codegen::language

#include "codegen/language/meaning/blocks.hpp"

#include <map>

#include "codegen/language/suggest.hpp"

namespace kernport::codegen::language {
namespace {

std::string declared_type(const Field& field, int rank) {
  const std::string components = field.components > 0 ? fmt::format("({})", field.components) : "";
  return fmt::format("{}[{}]{}", name_of(field.type), rank, components);
}

class BlockTranslator {
 public:
  explicit BlockTranslator(Context& context) : context_(context) {}

  Result<> name_kernels(const std::vector<syntax::Kernel>& kernels) {
    for (const syntax::Kernel& kernel : kernels) {
      const auto [earlier, is_new] = kernels_.try_emplace(kernel.name.text, kernels_.size());
      if (!is_new)
        return context_.name_taken(kernel.name, "a kernel", kernels[earlier->second].name.at);
    }
    return {};
  }

  Result<> add(const syntax::Block& written) {
    const Token keyword = written.keyword;
    if (const auto [earlier, is_new] = blocks_.try_emplace(keyword.kind, keyword.at); !is_new)
      return context_.text.error(keyword.at, "there is already one '{}' block, on line {}",
                                 keyword.spelling(context_.text),
                                 context_.text.line_of(earlier->second));
    Program& program = context_.program;
    Block& block = keyword.kind == Token::init   ? program.init
                   : keyword.kind == Token::step ? program.step
                                                 : program.finish;
    for (const auto& entry : written.actions) {
      KERNPORT_LET(action, std::visit([this](const auto& any) { return translate(any); }, entry));
      block.push_back(action);
    }
    return {};
  }

 private:
  Result<Action> translate(const syntax::Call& call) const {
    const auto found = kernels_.find(call.kernel.text);
    if (found != kernels_.end()) return Call{static_cast<int>(found->second)};
    std::vector<std::string_view> known;
    for (const auto& [name, position] : kernels_) known.push_back(name);
    return context_.text.error(call.kernel.at, "unknown kernel {}{}", quote(call.kernel.text),
                               did_you_mean(call.kernel.text, known));
  }

  Result<Action> translate(const syntax::Swap& swap) const {
    KERNPORT_LET(first, context_.field_named(swap.first));
    KERNPORT_LET(second, context_.field_named(swap.second));
    const Field& a = context_.field(first);
    const Field& b = context_.field(second);
    if (first == second)
      return context_.text.error(swap.second.at, "{} cannot swap with itself", quote(a.name));
    if (a.type != b.type || a.components != b.components)
      return context_.text.error(swap.second.at,
                                 "only fields of one type can swap, but {} is {} and {} is {}",
                                 quote(a.name), declared_type(a, context_.program.rank),
                                 quote(b.name), declared_type(b, context_.program.rank));
    return Swap{first, second};
  }

  Context& context_;
  std::unordered_map<std::string_view, std::size_t> kernels_;
  std::map<Token::Kind, Place> blocks_;
};

}  // namespace

Result<> translate_blocks(Context& context, const syntax::File& file) {
  BlockTranslator translator(context);
  KERNPORT_TRY(translator.name_kernels(file.kernels));
  for (const syntax::Block& block : file.blocks) KERNPORT_TRY(translator.add(block));
  if (file.blocks.empty())
    for (int kernel = 0; kernel < std::ssize(file.kernels); ++kernel)
      context.program.step.emplace_back(Call{kernel});
  return {};
}

}  // namespace kernport::codegen::language

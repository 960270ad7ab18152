// A dialect's subgroup entries, in a kernel that is put together from its templates.
#include <algorithm>
#include <bit>
#include <cstdlib>

#include "conformance/bench.hpp"

namespace kernport::conformance {
namespace {

// Spells templates for one type of value, as docs/dialects.md describes.
class Spelling {
 public:
  using Fillings = std::map<std::string, std::string>;

  Spelling(Compiler compiler, std::string tag)
      : compiler_(std::move(compiler)), tag_(std::move(tag)) {}

  [[nodiscard]] std::string find(const std::string& key) const {
    for (const std::string& ending :
         {"." + tag_, std::string(tag_[0] == 'f' ? ".float" : ".integer")})
      if (const auto text = compiler_.dialect(key + ending); !text.empty())
        return std::string(text);
    return std::string(compiler_.dialect(key));
  }

  std::string operator()(const std::string& key, Fillings words = {}) const {
    const std::string bits = tag_.substr(1);
    words.insert({{"type", find("type")},
                  {"scalar", find("type")},
                  {"mask", Spelling(compiler_, "i" + bits).find("type")},
                  {"tag", tag_},
                  {"lanes", "1"},
                  {"bytes", bits == "32" ? "4" : "8"},
                  {"$", "$"}});
    std::string text = find(key);
    for (std::size_t at = 0; (at = text.find('$', at)) != std::string::npos;) {
      const auto [name, length] = placeholder_of(text.substr(at + 1));
      expect(words.contains(name), "the template '{}' has an unknown ${}", key, name);
      text.replace(at, 1 + length, words[name]);
      at += words[name].size();
    }
    return text;
  }

 private:
  // Its name, and how much of the text it takes.
  static std::pair<std::string, std::size_t> placeholder_of(const std::string& text) {
    if (text.starts_with('{')) return {text.substr(1, text.find('}') - 1), text.find('}') + 1};
    const std::size_t length = std::max<std::size_t>(
        std::min(text.find_first_not_of("abcdefghijklmnopqrstuvwxyz"), text.size()), 1);
    return {text.substr(0, length), length};
  }

  Compiler compiler_;
  std::string tag_;
};

// shuffle_TAG(cells, lanes): each item's cell becomes that of the lane which the item names.
std::string shuffle_kernel(const Compiler& compiler, const std::string& tag, std::uint32_t items) {
  const Spelling cell(compiler, tag), word(compiler, "u32");
  const std::string cells = cell("parameter.output", {{"name", "cells"}, {"position", "0"}});
  const std::string lanes = word("parameter.input", {{"name", "lanes"}, {"position", "1"}});
  const auto let = [](const Spelling& type, const char* name, const std::string& value) {
    return type("let", {{"name", name}, {"0", value}}) + "\n";
  };
  std::string text = cell("kernel", {{"name", "shuffle_" + tag},
                                     {"parameters", cells + ", " + lanes},
                                     {"items", std::to_string(items)},
                                     {"resident", "0"}}) +
                     "\n";
  if (cell.find("kernel").find("$parameters") == std::string::npos)
    text += cells + "\n" + lanes + "\n";
  text += let(word, "item", word("item_id", {{"axis", "0"}, {"xyz", "x"}}));
  text += let(word, "lane", word("load", {{"buffer", "lanes"}, {"index", "item"}}));
  text += let(cell, "mine", cell("load", {{"buffer", "cells"}, {"index", "item"}}));
  text += let(cell, "theirs", cell("subgroup.shuffle", {{"0", "mine"}, {"1", "lane"}}));
  text += cell("store", {{"buffer", "cells"}, {"index", "item"}, {"0", "theirs"}});
  return text + "\n" + cell("end") + "\n";
}

// Bits that are no NaN in any type, and differ in both halves.
template <class Bits>
void expect_shuffles(Bench& bench, const Kernel& kernel, std::uint32_t size, std::uint32_t items) {
  std::vector<Bits> cells;
  for (const std::uint32_t word : noise(items, 1))
    cells.push_back(static_cast<Bits>(word * std::uint64_t{0x100000003}) >> 2);
  Words lanes = noise(items, 2);
  std::vector<Bits> wanted;
  for (std::uint32_t item = 0; item < items; ++item)
    wanted.push_back(cells[item / size * size + (lanes[item] %= size)]);
  const Buffer buffer = bench.upload(cells);
  must(bench.queue.launch(kernel, {{1}, {items}}, buffer, bench.upload(lanes)));
  expect_same(bench.download<Bits>(buffer), wanted,
              fmt::format("{} bytes in subgroups of {}", sizeof(Bits), size));
}

void shuffles_reach_any_lane(Bench& bench) {
  const Compiler compiler = must(bench.device.compiler());
  const std::string size_text(compiler.dialect("subgroup.size"));
  if (size_text.empty()) skip("the device has a dialect with no 'subgroup.size'");
  const auto size = static_cast<std::uint32_t>(std::strtoul(size_text.c_str(), nullptr, 10));
  expect(std::has_single_bit(size) && size <= bench.info.max_group_items,
         "'subgroup.size' is {}, and must be a power of two that fits a group", size_text);
  const std::uint32_t items = size * std::min(3U, bench.info.max_group_items / size);

  std::vector<std::string> tags = {"u32", "i32", "f32", "u64", "i64"};
  if ((bench.info.features & KERNPORT_FEATURE_F64) != 0) tags.emplace_back("f64");
  std::string source(compiler.dialect("prelude"));
  for (const std::string& tag : tags) source += shuffle_kernel(compiler, tag, items);
  const Module module = must(bench.device.compile(source, {}, "shuffles"));
  for (const std::string& tag : tags) {
    const auto check =
        tag.ends_with("32") ? expect_shuffles<std::uint32_t> : expect_shuffles<std::uint64_t>;
    check(bench, must(module.kernel("shuffle_" + tag)), size, items);
  }
}

}  // namespace

Checks subgroup_checks() {
  return {{"subgroups/shuffles reach any lane", shuffles_reach_any_lane}};
}

}  // namespace kernport::conformance

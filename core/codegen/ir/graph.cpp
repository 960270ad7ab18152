#include "codegen/ir/graph.hpp"

#include <algorithm>
#include <queue>
#include <utility>

#include "codegen/ir/hash.hpp"

namespace kernport::codegen {
namespace {

std::uint32_t hash_of(const Node& node, std::span<const Expr> operands) {
  const unsigned kind =
      static_cast<unsigned>(node.op) << 16U | static_cast<unsigned>(node.type) << 8U | node.lanes;
  std::uint64_t hash = mixed(mixed(0, kind), node.payload);
  for (const Expr operand : operands) hash = mixed(hash, Graph::position(operand));
  return static_cast<std::uint32_t>(hash);
}

}  // namespace

Expr Graph::make(Op op, Type type, std::span<const Expr> operands, std::uint64_t payload,
                 int lanes) {
  const Node node{op,
                  type,
                  static_cast<std::uint8_t>(lanes),
                  static_cast<std::uint8_t>(operands.size()),
                  static_cast<std::uint32_t>(operands_.size()),
                  payload};
  Link& link = link_for(node, operands);
  if (link != 0) return Expr{link - 1};
  const Expr made{static_cast<std::uint32_t>(size())};
  link = static_cast<Link>(size() + 1);
  // The operands may lie in operands_ itself, if that is about to move.
  std::vector<Expr> copy;
  if (operands_.size() + operands.size() > operands_.capacity())
    operands = copy = {operands.begin(), operands.end()};
  for (const Expr operand : operands) operands_.push_back(operand);
  nodes_.push_back(node);
  first_users_.push_back(0);
  return made;
}

// Costs only as much as it finds, since some callers ask about each of many small parts.
std::vector<Expr> Graph::reachable(std::span<const Expr> roots) const {
  std::priority_queue<Expr> needed(roots.begin(), roots.end());
  std::vector<Expr> found;
  while (!needed.empty()) {
    const Expr latest = needed.top();
    needed.pop();
    if (!found.empty() && found.back() == latest) continue;
    found.push_back(latest);
    for (const Expr operand : operands(latest)) needed.push(operand);
  }
  std::reverse(found.begin(), found.end());
  return found;
}

bool Graph::is(Link link, const Node& node, std::span<const Expr> operands) const {
  const Node& other = nodes_[link - 1];
  return other.op == node.op && other.type == node.type && other.lanes == node.lanes &&
         other.payload == node.payload &&
         std::ranges::equal(this->operands(Expr{link - 1}), operands);
}

Graph::Link& Graph::link_for(const Node& node, std::span<const Expr> operands) {
  if (!operands.empty()) {
    Link& first = first_users_[position(std::ranges::max(operands))];
    if (first == 0 || is(first, node, operands)) return first;
  }
  if (2 * entries_ >= table_.size()) grow_table();
  const std::uint32_t hash = hash_of(node, operands);
  for (std::uint32_t probe = hash;; ++probe) {
    Entry& entry = table_[probe & (table_.size() - 1)];
    if (entry.link == 0) {
      ++entries_;
      entry.hash = hash;
      return entry.link;
    }
    if (entry.hash == hash && is(entry.link, node, operands)) return entry.link;
  }
}

void Graph::grow_table() {
  const std::size_t places = std::max<std::size_t>(256, 2 * table_.size());
  for (const Entry& entry : std::exchange(table_, std::vector<Entry>(places))) {
    if (entry.link == 0) continue;
    std::uint32_t probe = entry.hash;
    while (table_[probe & (places - 1)].link != 0) ++probe;
    table_[probe & (places - 1)] = entry;
  }
}

}  // namespace kernport::codegen

// A treap whose nodes are copied on writing. A slot's hash is its rank, so the same slots always
// make the same tree.
#include "codegen/language/meaning/statements/slots.hpp"

#include <tuple>
#include <utility>

#include "codegen/ir/hash.hpp"

namespace kernport::codegen::language {

struct Slots::Node {
  Slot slot;
  Value value;
  std::size_t version = 0;
  std::uint64_t rank = 0;
  std::shared_ptr<Node> low = {};
  std::shared_ptr<Node> high = {};

  bool outranks(const Node& other) const {
    return std::tie(rank, slot) > std::tie(other.rank, other.slot);
  }
};

namespace {

using Treap = std::shared_ptr<Slots::Node>;

std::uint64_t rank_in_treap(const Slot& slot) {
  std::uint64_t hash = mixed(mixed(slot.kind + 1U, slot.which), slot.component);
  for (const int cells : slot.offset) hash = mixed(hash, cells);
  return hash;
}

Slots::Node& unshared(Treap& tree) {
  if (tree.use_count() > 1) tree = std::make_shared<Slots::Node>(*tree);
  return *tree;
}

// Leaves the slots before `first`, and gives the others.
Treap cut_from(Treap& tree, const Slot& first) {
  if (!tree) return nullptr;
  Slots::Node& node = unshared(tree);
  if (node.slot < first) return cut_from(node.high, first);
  Treap before = std::move(node.low);
  node.low = cut_from(before, first);
  return std::exchange(tree, std::move(before));
}

void put_in(Treap& tree, Slots::Node&& fresh) {
  if (!tree || fresh.outranks(*tree)) {
    fresh.high = cut_from(tree, fresh.slot);
    fresh.low = std::move(tree);
    tree = std::make_shared<Slots::Node>(std::move(fresh));
  } else if (Slots::Node& node = unshared(tree); node.slot == fresh.slot) {
    node.value = std::move(fresh.value);
    node.version = fresh.version;
  } else {
    Treap& side = fresh.slot < node.slot ? node.low : node.high;
    put_in(side, std::move(fresh));
  }
}

void list_unlike(Treap own, Treap other, std::vector<Slot>& found) {
  if (!own || own == other) return;
  if (other && own->slot == other->slot) {
    list_unlike(own->low, other->low, found);
    if (own->version != other->version) found.push_back(own->slot);
    list_unlike(own->high, other->high, found);
  } else if (!other || own->outranks(*other)) {
    // The other tree lacks this slot, or it would be its root too.
    Treap rest = cut_from(other, own->slot);
    list_unlike(own->low, std::move(other), found);
    found.push_back(own->slot);
    list_unlike(own->high, std::move(rest), found);
  } else {
    Treap rest = cut_from(own, other->slot);
    list_unlike(std::move(own), other->low, found);
    list_unlike(std::move(rest), other->high, found);
  }
}

}  // namespace

const Value* Slots::find(const Slot& slot) const {
  for (const Node* node = root_.get(); node != nullptr;) {
    const auto order = slot <=> node->slot;
    if (std::is_eq(order)) return &node->value;
    node = (std::is_lt(order) ? node->low : node->high).get();
  }
  return nullptr;
}

void Slots::set(const Slot& slot, Value value, std::size_t version) {
  put_in(root_, {slot, std::move(value), version, rank_in_treap(slot)});
}

void Slots::erase_from(const Slot& first) {
  // Cutting copies shared nodes, and most blocks declare nothing.
  const Node* node = root_.get();
  while (node != nullptr && node->slot < first) node = node->high.get();
  if (node != nullptr) cut_from(root_, first);
}

std::vector<Slot> Slots::unlike(const Slots& other) const {
  std::vector<Slot> found;
  list_unlike(root_, other.root_, found);
  return found;
}

}  // namespace kernport::codegen::language

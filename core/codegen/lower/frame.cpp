#include "codegen/lower/frame.hpp"

#include <algorithm>

namespace kernport::codegen {
namespace {

Addressing addressing_of(const Task& task, const Plan& plan) {
  Addressing addressing{plan.index, plan.contiguous};
  if (!plan.alike) return addressing;
  for (const FieldUse& use : task.footprint.fields) {
    if (!use.relative) continue;
    if (!addressing.speaker) addressing.speaker = use.field;
    if (!addressing.component_speaker && task.program.fields[use.field].components > 1)
      addressing.component_speaker = use.field;
  }
  return addressing;
}

}  // namespace

Frame::Frame(const Task& task, const Plan& plan, Writer& writer)
    : Signature(task.program, addressing_of(task, plan), writer), task_(task), plan_(plan) {
  if (!kernel().body.empty() || !kernel().gathered.empty() || kernel().group)
    bounds_.emplace(task, plan.index);
  // Gathers know only the signature, so their buffers get their kinds here.
  for (const FieldUse& use : footprint().fields)
    if (use.indexed) buffer(use.field);
}

const FieldUse& Frame::use(int field) const {
  return *std::ranges::lower_bound(footprint().fields, field, {}, &FieldUse::field);
}

SymbolId Frame::buffer(int field) const {
  const Symbol::Kind kind = use(field).written ? Symbol::output : Symbol::input;
  return Signature::buffer(field, plan_.aliased ? Symbol::aliased : kind);
}

}  // namespace kernport::codegen

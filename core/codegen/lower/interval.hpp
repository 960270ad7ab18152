// Ranges of coordinates in lowered code.
#pragma once

#include "codegen/lower/signature.hpp"

namespace kernport::codegen {

struct Interval {
  Value first;
  Value stop;

  Value holds(Value coordinate) const { return coordinate >= first && coordinate < stop; }
  Value holds(const Interval& other) const { return other.first >= first && other.stop <= stop; }
};

// Covers `all` in order. Its two ends share one copy of their code.
void write_middle_and_ends(const Signature& frame, const Interval& all, const Interval& middle,
                           const auto& write_middle, const auto& write_end) {
  Writer& writer = frame.writer();
  const Interval inner{writer.evaluate(writer.named({.role = "inner_first"}, middle.first)),
                       writer.evaluate(writer.named({.role = "inner_stop"}, middle.stop))};
  writer.loop({.role = "side"}, frame.index(0), frame.index(2), frame.index(1), [&](Value side) {
    const Value low = equal(side, 0);
    write_end(Interval{writer.named({.role = "end_first"}, select(low, all.first, inner.stop)),
                       writer.named({.role = "end_stop"}, select(low, inner.first, all.stop))});
    writer.when(low, [&] {
      writer.comment("Inner cells.");
      write_middle(inner);
    });
  });
}

}  // namespace kernport::codegen

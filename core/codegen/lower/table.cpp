#include "codegen/lower/table.hpp"

namespace kernport::codegen {

Value look_up(const Signature& signature, int table, Type type, Value position) {
  Writer& writer = signature.writer();
  // Floats are held as their bits, since infinity and NaN have no literals.
  const SymbolId symbol = writer.table(table, is_float(type) ? unsigned_like(type) : type,
                                       signature.program().tables[table]);
  std::vector<Value> lanes(position.lanes());
  for (int lane = 0; lane < position.lanes(); ++lane) {
    const Value entry = writer.load(symbol, position.lane(lane));
    lanes[lane] = is_float(type) ? entry.as(type) : entry;
  }
  return writer.values().pack(lanes);
}

}  // namespace kernport::codegen

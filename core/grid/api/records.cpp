// kernport/records.h
#include <kernport/records.h>

#include "grid/simulation/simulation.hpp"
#include "support/abi.hpp"

using namespace kernport;

namespace {

Result<int> find_record(kernport_simulation* simulation, const char* record) {
  KERNPORT_REQUIRE(simulation, record);
  return grid::find_named("record", simulation->program().ir.records, record);
}

}  // namespace

kernport_status kernport_record_describe(kernport_simulation* simulation, const char* record,
                                         kernport_record_info* out_info) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(out_info);
    KERNPORT_LET(at, find_record(simulation, record));
    const codegen::Record& found = simulation->program().ir.records[at];
    return fill_struct(out_info, {.type = static_cast<kernport_type>(found.type),
                                  .rows = simulation->records().rows(at),
                                  .columns = static_cast<std::uint64_t>(found.columns)});
  });
}

kernport_status kernport_record_read(kernport_simulation* simulation, const char* record,
                                     kernport_type type, uint64_t first, void* out_data,
                                     uint64_t count) {
  return guard([&]() -> Result<> {
    KERNPORT_LET(at, find_record(simulation, record));
    const codegen::Type own_type = simulation->program().ir.records[at].type;
    if (type != static_cast<kernport_type>(own_type))
      return refuse("record '{0}' is {1}, so it must be read as {1}", record, name_of(own_type));
    const std::span<const std::byte> table = simulation->records().table(at);
    const std::uint64_t size = table.size() / size_of(own_type);
    if (first > size || count > size - first)
      return refuse("record '{}' has {} elements, too few for {} from element {} on", record, size,
                    count, first);
    if (count > 0) KERNPORT_REQUIRE(out_data);
    std::ranges::copy(table.subspan(first * size_of(own_type), count * size_of(own_type)),
                      static_cast<std::byte*>(out_data));
    return {};
  });
}

kernport_status kernport_records_clear(kernport_simulation* simulation) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(simulation);
    simulation->records().clear();
    return {};
  });
}

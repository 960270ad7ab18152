// Records in C++. records.h gives the rules.
#pragma once

#include <kernport/records.h>

#include <algorithm>
#include <kernport/simulation.hpp>
#include <string>
#include <vector>

namespace kernport {

[[nodiscard]] inline Result<kernport_record_info> record_info(const Simulation& simulation,
                                                              const std::string& record) {
  return detail::describe<kernport_record_info>(kernport_record_describe, simulation.get(),
                                                record.c_str());
}

// The elements from `first` on.
[[nodiscard]] inline Result<> read_record(const Simulation& simulation, const std::string& record,
                                          std::uint64_t first, Cells to) {
  return check(
      kernport_record_read(simulation.get(), record.c_str(), to.type, first, to.data, to.count));
}

// All of it, row after row.
template <Cell T>
[[nodiscard]] Result<std::vector<T>> read_record(const Simulation& simulation,
                                                 const std::string& record) {
  KERNPORT_LET(info, record_info(simulation, record));
  std::vector<T> elements(info.rows * std::max<std::uint64_t>(info.columns, 1));
  KERNPORT_TRY(read_record(simulation, record, 0, elements));
  return elements;
}

[[nodiscard]] inline Result<> clear_records(const Simulation& simulation) {
  return check(kernport_records_clear(simulation.get()));
}

}  // namespace kernport

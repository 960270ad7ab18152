#include "grid/files/tables.hpp"

#include <algorithm>
#include <cstring>
#include <set>

#include "grid/files/npy_header.hpp"
#include "grid/simulation/simulation.hpp"
#include "platform/system.hpp"
#include "support/abi.hpp"
#include "support/scalar_text.hpp"
#include "support/text.hpp"

namespace kernport::files {
namespace {

using Bodies = std::multiset<const codegen::Action*>;

void find_bodies(codegen::Actions body, int record, Bodies& found) {
  for (codegen::Actions rest = body; !rest.empty();) {
    if (const auto* append = std::get_if<codegen::Append>(&rest.front()))
      for (const int added : append->records)
        if (added == record) found.insert(body.data());
    find_bodies(codegen::take_first(rest), record, found);
  }
}

// The block or loop of each statement that adds to the record.
Bodies bodies_of(const codegen::Program& program, int record) {
  Bodies found;
  for (const codegen::Block* block : {&program.init, &program.step, &program.finish})
    find_bodies(*block, record, found);
  return found;
}

// The text tells before a run, so that none ends with a file that cannot be written.
bool keep_pace(kernport_simulation& simulation, int a, int b) {
  const codegen::Program& program = simulation.program().ir;
  return bodies_of(program, a) == bodies_of(program, b) &&
         simulation.records().rows(a) == simulation.records().rows(b);
}

auto find_table(std::vector<Table>& tables, const std::string& path) {
  namespace fs = std::filesystem;
  std::error_code unreachable;  // which creating the file reports
  const fs::path target =
      fs::weakly_canonical(fs::absolute(platform::path_from(path)), unreachable);
  return std::ranges::find_if(tables, [&](const Table& table) {
    return !target.empty() && fs::weakly_canonical(fs::absolute(table.path), unreachable) == target;
  });
}

Result<> add_to_tables(kernport_simulation& simulation, int record, const std::string& path,
                       std::vector<Table>& tables) {
  const std::vector<codegen::Record>& records = simulation.program().ir.records;
  const Table table{platform::path_from(path), lower_case(path).ends_with(".csv"), {record}};
  if (!table.is_csv && !lower_case(path).ends_with(".npy"))
    return refuse("cannot write '{}': '{}' is a record, so its extension must be .npy or .csv",
                  path, records[record].name);
  const auto same = find_table(tables, path);
  if (same == tables.end()) {
    tables.push_back(table);
    return {};
  }
  if (!same->is_csv) return refuse("cannot write '{}' twice: records can share only a .csv", path);
  if (!keep_pace(simulation, same->records.front(), record))
    return refuse(
        "cannot write '{}': '{}' and '{}' may differ in their number of rows; record both in the "
        "same blocks and loops, or give each a file of its own",
        path, records[same->records.front()].name, records[record].name);
  same->records.push_back(record);
  return {};
}

std::string csv_header(const codegen::Program& program, const Table& table) {
  std::vector<std::string> titles;
  for (const int which : table.records) {
    const codegen::Record& record = program.records[which];
    if (record.columns == 0) titles.push_back(record.name);
    for (int column = 0; column < record.columns; ++column)
      titles.push_back(fmt::format("{}({})", record.name, column));
  }
  return joined(titles, ",").append("\n");
}

Result<> write_csv(kernport_simulation& simulation, const Table& table, WholeFile& file) {
  constexpr std::size_t chunk_bytes = 1 << 20;
  const codegen::Program& program = simulation.program().ir;
  const grid::Records& records = simulation.records();
  std::string text = csv_header(program, table);
  for (std::uint64_t row = 0; row < records.rows(table.records.front()); ++row) {
    for (const int which : table.records) {
      const codegen::Record& record = program.records[which];
      const std::size_t size = size_of(record.type);
      for (int column = 0; column < record.width(); ++column) {
        std::uint64_t bits = 0;
        std::memcpy(&bits, &records.table(which)[(row * record.width() + column) * size], size);
        text.append(shortest_text(grid::scalar_from_bits(record.type, bits))).push_back(',');
      }
    }
    text.back() = '\n';
    if (text.size() >= chunk_bytes) KERNPORT_TRY(file.write(std::exchange(text, {})));
  }
  return file.write(text);
}

Result<> write_record_npy(kernport_simulation& simulation, int which, WholeFile& file) {
  const codegen::Record& record = simulation.program().ir.records[which];
  Shape shape = {static_cast<std::int64_t>(simulation.records().rows(which))};
  if (record.columns != 0) shape.push_back(record.columns);
  KERNPORT_TRY(file.write(print_npy_header(static_cast<kernport_type>(record.type), shape)));
  return file.write(simulation.records().table(which));
}

}  // namespace

Result<Outputs> sort_outputs(kernport_simulation* simulation, const kernport_output* outputs,
                             std::uint32_t count) {
  KERNPORT_REQUIRE(simulation);
  if (count != 0) KERNPORT_REQUIRE(outputs);
  const codegen::Program& program = simulation->program().ir;
  Outputs sorted;
  for (const kernport_output& output : std::span(outputs, count)) {
    KERNPORT_REQUIRE(output.field, output.path);
    if (const auto record = grid::position_of(program.records, output.field))
      KERNPORT_TRY(add_to_tables(*simulation, *record, output.path, sorted.tables));
    else if (program.records.empty() || grid::position_of(program.fields, output.field))
      sorted.fields.push_back(output);
    else
      return grid::refuse_name("field or record", output.field, program.fields, program.records);
  }
  for (const kernport_output& output : sorted.fields)
    if (find_table(sorted.tables, output.path) != sorted.tables.end())
      return refuse("cannot write '{}' twice: a field needs a file of its own", output.path);
  return sorted;
}

Result<std::vector<WholeFile>> write_tables(kernport_simulation& simulation,
                                            std::span<const Table> tables) {
  std::vector<WholeFile> written;
  for (const Table& table : tables) {
    KERNPORT_LET(file, WholeFile::create(table.path));
    KERNPORT_TRY(table.is_csv ? write_csv(simulation, table, file)
                              : write_record_npy(simulation, table.records.front(), file));
    written.push_back(std::move(file));
  }
  return written;
}

}  // namespace kernport::files

#include "mpi/compare.hpp"

#include <kernport/records.hpp>
#include <map>

namespace kernport::test {
namespace {

using Findings = std::map<std::string, Numbers>;

Findings play(const Simulation& simulation, const Scenario& scenario) {
  const Program program = simulation.program();
  Dice dice(1);
  for (const kernport_field_info& field : program.fields()) {
    if (field.shaping != KERNPORT_SHAPED_BY_SIMULATION) continue;
    const std::size_t count = count_of(scenario.shape) * std::max<std::size_t>(field.components, 1);
    write(simulation, field.name, modest_numbers(dice, Type(field.type), count));
  }
  scenario.script(simulation);

  Findings findings;
  for (const kernport_field_info& field : program.fields()) {
    Numbers cells(Type(field.type), count_of(unwrap(simulation.shape_of(field.name))) *
                                        std::max<std::size_t>(field.components, 1));
    unwrap(simulation.read(field.name, {field.type, cells.data(), cells.size()}));
    findings.emplace(field.name, cells);
  }
  for (const auto& scalars : {program.reductions(), program.states()})
    for (const kernport_scalar_info& scalar : scalars)
      if (simulation.get_scalar(scalar.name)) {
        const Number value = total(simulation, scalar.name);
        findings.try_emplace(scalar.name, Type(scalar.type), 1).first->second.set(0, value);
      }
  for (const kernport_scalar_info& record : program.records()) {
    const auto info = unwrap(record_info(simulation, record.name));
    Numbers rows(Type(record.type), info.rows * std::max<std::size_t>(info.columns, 1));
    unwrap(read_record(simulation, record.name, 0, {record.type, rows.data(), rows.size()}));
    findings.emplace(std::string("record ") + record.name, rows);
  }
  return findings;
}

}  // namespace

Result<Simulation> join(const Device& device, const kernport_team* team, std::string_view text,
                        const Shape& shape, const Split& split) {
  return Simulation::create(
      unwrap(Program::parse(text)), shape,
      {.device = device, .fuse = split.fuse, .team = team, .parts = split.parts});
}

Traffic expect_same_bits(const Device& device, const Scenario& scenario,
                         const char* device_backend) {
  const Findings expected =
      play(unwrap(join(device, nullptr, scenario.text, scenario.shape)), scenario);
  Traffic traffic;
  for (const Split& split : scenario.splits) {
    const auto work = [&](const kernport_team& team) {
      const Simulation member = unwrap(join(device, &team, scenario.text, scenario.shape, split));
      const Findings found = play(member, scenario);
      EXPECT_EQ(member.info().fused_steps > 0, split.fuse > 1);
      ASSERT_EQ(found.size(), expected.size());
      for (const auto& [name, numbers] : expected)
        ASSERT_TRUE(same(found.at(name), numbers, {std::int64_t(numbers.size())}))
            << name << " on member " << team.member << " of "
            << testing::PrintToString(std::to_array(member.info().parts)) << ", shape "
            << testing::PrintToString(scenario.shape) << ", fuse " << split.fuse << "\n"
            << (team.member == 0 ? scenario.text : "");
    };
    traffic = run_in_team(split.members, work, device_backend);
  }
  return traffic;
}

}  // namespace kernport::test

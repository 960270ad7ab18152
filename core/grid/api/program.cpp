// kernport/program.h
#include "grid/program.hpp"

#include <kernport/modules.h>

#include "codegen/language/parse.hpp"
#include "grid/kernels/ahead_of_time.hpp"
#include "grid/kernels/module_name.hpp"
#include "grid/site/shaping.hpp"
#include "support/abi.hpp"

using namespace kernport;

namespace {

bool is_type(kernport_type type) { return type >= 1 && type <= codegen::all_types.size(); }

Result<> describe(const kernport_program& parsed, std::size_t index,
                  kernport_field_info* out_info) {
  const codegen::Program& program = parsed.ir;
  const codegen::Field& field = program.fields[index];
  kernport_shaping shaping = KERNPORT_SHAPED_BY_TEXT;
  if (field.grid == codegen::main_grid) shaping = KERNPORT_SHAPED_BY_SIMULATION;
  if (grid::count_open_axes(program, field) > 0) shaping = KERNPORT_SHAPED_BY_DATA;
  return fill_struct(out_info, {.type = static_cast<kernport_type>(field.type),
                                .name = field.name.c_str(),
                                .components = static_cast<std::uint32_t>(field.components),
                                .columns = static_cast<std::uint32_t>(field.columns),
                                .rank = static_cast<std::uint32_t>(program.grids[field.grid].rank),
                                .shaping = shaping,
                                .is_array = field.is_array ? 1U : 0U,
                                .is_changed = parsed.is_changed[index] ? 1U : 0U});
}

Result<> describe(const std::string& name, codegen::Type type, kernport_scalar_info* out_info) {
  return fill_struct(out_info, {.type = static_cast<kernport_type>(type), .name = name.c_str()});
}

}  // namespace

const char* kernport_type_name(kernport_type type) {
  return is_type(type) ? name_of(static_cast<codegen::Type>(type)).data() : nullptr;
}

uint32_t kernport_type_size(kernport_type type) {
  return is_type(type) ? size_of(static_cast<codegen::Type>(type)) : 0;
}

kernport_status kernport_program_parse(const char* text, uint64_t size, const char* file_name,
                                       kernport_program** out_program) {
  return guard([&]() -> Result<> {
    if (size == 0) text = "";
    KERNPORT_REQUIRE(text, out_program);
    KERNPORT_LET(parsed, codegen::parse({text, size}, file_name != nullptr ? file_name : "<text>"));
    *out_program = make_counted<kernport_program>(std::move(parsed)).detach();
    return {};
  });
}

void kernport_program_retain(kernport_program* program) { retain(program); }
void kernport_program_release(kernport_program* program) { release(program); }

kernport_status kernport_program_describe(kernport_program* program,
                                          kernport_program_info* out_info) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(program, out_info);
    const codegen::Program& ir = program->ir;
    const auto count = [](const auto& list) { return static_cast<std::uint32_t>(list.size()); };
    return fill_struct(out_info, {.rank = static_cast<std::uint32_t>(ir.rank),
                                  .field_count = count(ir.fields),
                                  .parameter_count = count(ir.parameters),
                                  .kernel_count = count(grid::written_kernels(ir)),
                                  .reduction_count = count(totals_where(ir, codegen::is_reduction)),
                                  .features = program->features,
                                  .warnings = ir.warnings.c_str(),
                                  .state_count = count(totals_where(ir, codegen::is_state)),
                                  .record_count = count(ir.records),
                                  .ends_by_itself = codegen::ending_of(ir.step).empty() ? 0U : 1U});
  });
}

kernport_status kernport_program_field(kernport_program* program, uint32_t index,
                                       kernport_field_info* out_info) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(program, out_info);
    KERNPORT_TRY(grid::element_of("field", program->ir.fields, index));
    return describe(*program, index, out_info);
  });
}

kernport_status kernport_program_parameter(kernport_program* program, uint32_t index,
                                           kernport_scalar_info* out_info) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(program, out_info);
    KERNPORT_LET(parameter, grid::element_of("parameter", program->ir.parameters, index));
    return describe(parameter->name, parameter->type.value_or(codegen::Type::f64), out_info);
  });
}

kernport_status kernport_program_reduction(kernport_program* program, uint32_t index,
                                           kernport_scalar_info* out_info) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(program, out_info);
    KERNPORT_LET(total, grid::element_of("reduction",
                                         totals_where(program->ir, codegen::is_reduction), index));
    return describe(total->name, total->type, out_info);
  });
}

kernport_status kernport_program_state(kernport_program* program, uint32_t index,
                                       kernport_scalar_info* out_info) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(program, out_info);
    KERNPORT_LET(state,
                 grid::element_of("state", totals_where(program->ir, codegen::is_state), index));
    return describe(state->name, state->type, out_info);
  });
}

kernport_status kernport_program_record(kernport_program* program, uint32_t index,
                                        kernport_scalar_info* out_info) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(program, out_info);
    KERNPORT_LET(record, grid::element_of("record", program->ir.records, index));
    return describe(record->name, record->type, out_info);
  });
}

kernport_status kernport_program_kernel(kernport_program* program, uint32_t index,
                                        const char** out_name) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(program, out_name);
    KERNPORT_LET(kernel, grid::element_of("kernel", grid::written_kernels(program->ir), index));
    *out_name = kernel->name.c_str();
    return {};
  });
}

kernport_status kernport_program_uses(kernport_program* program, uint32_t kernel,
                                      kernport_use* out_fields, kernport_use* out_reductions) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(program);
    const codegen::Program& ir = program->ir;
    KERNPORT_LET(found, grid::element_of("kernel", grid::written_kernels(ir), kernel));
    if (out_fields != nullptr) {
      std::fill_n(out_fields, ir.fields.size(), 0);
      for (const codegen::FieldUse& use : footprint_of(ir, *found).fields)
        out_fields[use.field] =
            (use.read || !use.written ? KERNPORT_READS : 0) | (use.written ? KERNPORT_WRITES : 0);
    }
    if (out_reductions == nullptr) return {};
    std::vector<kernport_use> by_total(ir.totals.size());
    for (const int total : totals_read_by(*found)) by_total[total] |= KERNPORT_READS;
    for (const codegen::Reduction& made : found->reductions)
      by_total[made.total] |= KERNPORT_WRITES;
    for (const codegen::Total& total : totals_where(ir, codegen::is_reduction))
      *out_reductions++ = by_total[&total - ir.totals.data()];
    return {};
  });
}

kernport_status kernport_program_find_field(kernport_program* program, const char* name,
                                            kernport_field_info* out_info) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(program, name, out_info);
    KERNPORT_LET(at, grid::find_named("field", program->ir.fields, name));
    return describe(*program, at, out_info);
  });
}

kernport_status kernport_program_emit(kernport_program* program, kernport_compiler* compiler,
                                      const char* schedule, char** out_text) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(program, compiler, out_text);
    KERNPORT_LET(target, grid::make_target(Compiler::share(compiler), schedule));
    KERNPORT_LET(source, grid::emit(program->ir, target));
    *out_text = copy_for_caller(source);
    return {};
  });
}

kernport_status kernport_program_compile(kernport_program* program, kernport_compiler* compiler,
                                         const char* schedule, void** out_binary,
                                         uint64_t* out_size) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(program, compiler, out_binary, out_size);
    KERNPORT_LET(target, grid::make_target(Compiler::share(compiler), schedule));
    KERNPORT_LET(text, grid::emit_for_any_shape(program->ir, target));
    const std::string name = grid::name_of_module(program->ir.kernels, &codegen::Kernel::name);
    const kernport_source source{
        .struct_size = sizeof source, .text = text.c_str(), .name = name.c_str()};
    const kernport_source* sources = &source;
    const kernport_build build{sizeof build, 1, &sources};
    return check(kernport_compiler_build(compiler, &build, out_binary, out_size));
  });
}

#include "generated.hpp"

#include <algorithm>

namespace kernport::blas {
namespace {

// In the order of Generated::Text.
constexpr const char* texts[] = {
#include "vectors.kern.inc"
    ,
#include "wide_dots.kern.inc"
    ,
#include "matrices.kern.inc"
    ,
#include "rotations.kern.inc"
    ,
#include "solves.kern.inc"
};

std::string for_type(std::string text, kernport_blas_type type) {
  const auto meaning = [&](char letter) -> const char* {
    if (letter == 'P') return is_complex(type) ? "2" : "1";
    if (letter == 'S') return real_type(type) == KERNPORT_F64 ? "f64" : "f32";
    return name_of(real_type(type));
  };
  for (std::size_t at = 0; (at = text.find('$', at)) != text.npos;)
    text.replace(at, 2, meaning(text[at + 1]));
  return text;
}

struct Axis {
  std::int64_t extent, stride;
};

kernport_array view(kernport_type type, const Operand& operand, std::initializer_list<Axis> axes) {
  kernport_array made = {sizeof made, type, operand.buffer, operand.offset};
  for (const Axis& axis : axes) {
    if (axis.stride < 0) made.offset -= (axis.extent - 1) * axis.stride;
    made.shape[made.rank] = axis.extent;
    made.strides[made.rank++] = axis.stride;
  }
  return made;
}

kernport_array cells(kernport_type type, const Operand& place, std::int64_t count = 1) {
  return view(type, place, {{count, 1}});
}

// The real (0) or imaginary (1) parts of a vector. Of a real one, both are the vector itself.
kernport_array part(kernport_blas_type type, std::int64_t length, Operand vector, int which = 0) {
  if (is_complex(type)) vector = {vector.buffer, 2 * vector.offset + which, 2 * vector.step};
  return view(real_type(type), vector, {{length, vector.step}});
}

// With a second axis for the parts of a complex one.
kernport_array whole(kernport_blas_type type, std::int64_t length, const Operand& vector) {
  kernport_array made = part(type, length, vector);
  if (is_complex(type)) {
    made.shape[made.rank] = 2;
    made.strides[made.rank++] = 1;
  }
  return made;
}

}  // namespace

std::uint32_t Generated::types(kernport_blas_routine routine) const {
  constexpr std::uint32_t wide = 1 << KERNPORT_BLAS_F64 | 1 << KERNPORT_BLAS_COMPLEX_F64;
  const std::uint32_t defined = routines()[routine].types & (has_f64_ ? ~0U : ~wide);
  switch (routine) {
    case KERNPORT_BLAS_DSDOT:
    case KERNPORT_BLAS_SDSDOT: return has_f64_ ? defined : 0;
    case KERNPORT_BLAS_TBSV:
    case KERNPORT_BLAS_TPSV: return defined;
    case KERNPORT_BLAS_SCAL:
    case KERNPORT_BLAS_AXPY:
    case KERNPORT_BLAS_DOTU:
    case KERNPORT_BLAS_DOTC:
    case KERNPORT_BLAS_GEMV:
    case KERNPORT_BLAS_GEMM:
    case KERNPORT_BLAS_GEMM_BATCHED: return defined & ~KERNPORT_BLAS_COMPLEX;
    default: return routines()[routine].family <= Family::reductions ? defined : 0;
  }
}

Result<> Generated::enqueue(const Call& call) {
  const kernport_type real = real_type(call.type);
  const kernport_array x = part(call.type, call.n, call.x), y = part(call.type, call.n, call.y);
  const kernport_array imaginary = part(call.type, call.n, call.x, 1), none = {};
  const kernport_array result = cells(real, call.result), rotation = cells(real, call.a, 5);
  switch (call.routine) {
    case KERNPORT_BLAS_ROTG:
      if (!is_complex(call.type))
        return launch(Text::rotations, call, {"rotg"},
                      {x, y, cells(real, call.c), cells(real, call.b)});
      return launch(Text::rotations, call, {"complex_rotg"},
                    {none, none, cells(real, call.c), none, none, whole(call.type, 1, call.x),
                     whole(call.type, 1, call.y), whole(call.type, 1, call.b)});
    case KERNPORT_BLAS_ROTMG:
      return launch(Text::rotations, call, {"rotmg"},
                    {x, y, cells(real, call.b), cells(real, call.c), rotation});
    case KERNPORT_BLAS_ROT: return on_each_part(call, "rot");
    case KERNPORT_BLAS_ROTM:
      return launch(Text::vectors, call, {"rotm"}, {x, y, none, none, rotation});
    case KERNPORT_BLAS_SWAP: return on_each_part(call, "exchange");
    case KERNPORT_BLAS_SCAL:
    case KERNPORT_BLAS_RSCAL: return on_each_part(call, "scal");
    case KERNPORT_BLAS_COPY: {
      const kernport_array from = whole(call.type, call.n, call.x);
      const kernport_array to = whole(call.type, call.n, call.y);
      return check(kernport_array_copy(queue_.get(), &to, &from));
    }
    case KERNPORT_BLAS_AXPY: return on_each_part(call, "axpy");
    case KERNPORT_BLAS_DOT:
      return launch(Text::vectors, call, {"dot", "store_total"}, {x, y, result});
    case KERNPORT_BLAS_DSDOT:
      return launch(Text::wide_dots, call, {"dot", "store_wide"},
                    {x, y, cells(KERNPORT_F64, call.result)});
    case KERNPORT_BLAS_SDSDOT:
      return launch(Text::wide_dots, call, {"dot", "store_narrow"}, {x, y, none, result});
    case KERNPORT_BLAS_NRM2:
      return launch(Text::vectors, call, {"widest", "squares", "store_norm"},
                    {x, imaginary, result});
    case KERNPORT_BLAS_ASUM:
      return launch(Text::vectors, call, {"asum", "store_total"}, {x, imaginary, result});
    case KERNPORT_BLAS_IAMAX:
      return launch(Text::vectors, call, {"largest", "locate", "store_position"},
                    {x, imaginary, none, cells(KERNPORT_I32, call.result)});
    case KERNPORT_BLAS_TBSV:
    case KERNPORT_BLAS_TPSV: return solve(call);
    default: return multiply(call);
  }
}

Result<> Generated::clear(kernport_blas_type type, std::int64_t length,
                          const Operand& vector) const {
  return Array(queue_, whole(type, length, vector)).fill(0);
}

Result<> Generated::on_each_part(const Call& call, std::string_view kernel) {
  for (int which = 0; which < (is_complex(call.type) ? 2 : 1); ++which)
    KERNPORT_TRY(
        launch(Text::vectors, call, {kernel},
               {part(call.type, call.n, call.x, which), part(call.type, call.n, call.y, which)}));
  return {};
}

Result<> Generated::multiply(const Call& call) {
  const auto matrices = [&](const Operand& operand, Flag transpose, std::int64_t rows,
                            std::int64_t columns) {
    const bool plain = transpose == KERNPORT_BLAS_PLAIN;
    return view(call.type, operand,
                {{call.count, operand.batch_stride},
                 {columns, plain ? operand.step : 1},
                 {rows, plain ? 1 : operand.step}});
  };
  if (call.routine != KERNPORT_BLAS_GEMV)
    return launch(Text::matrices, call, {"gemm"},
                  {matrices(call.c, KERNPORT_BLAS_PLAIN, call.m, call.n),
                   matrices(call.a, call.trans_a, call.m, call.k),
                   matrices(call.b, call.trans_b, call.k, call.n)});
  // A vector is a matrix of one column.
  const bool plain = call.trans_a == KERNPORT_BLAS_PLAIN;
  const std::int64_t rows = plain ? call.m : call.n, columns = plain ? call.n : call.m;
  return launch(Text::matrices, call, {"gemm"},
                {matrices(call.y, KERNPORT_BLAS_TRANSPOSED, rows, 1),
                 matrices(call.a, call.trans_a, rows, columns),
                 matrices(call.x, KERNPORT_BLAS_TRANSPOSED, columns, 1)});
}

Result<> Generated::solve(const Call& call) {
  const bool packed = call.routine == KERNPORT_BLAS_TPSV;
  const std::int64_t parts = is_complex(call.type) ? 2 : 1;
  const std::int64_t stored =
      packed ? call.n * (call.n + 1) / 2 : (call.n - 1) * call.a.step + call.k + 1;
  const kernport_type real = real_type(call.type);
  return launch(
      Text::solves, call, {"solve"},
      {view(real, {call.x.buffer, parts * call.x.offset},
            {{1, 1}, {call.n, parts * call.x.step}, {parts, 1}}),
       view(real, {call.a.buffer, parts * call.a.offset}, {{stored, parts}, {parts, 1}})},
      {int{call.triangle == KERNPORT_BLAS_UPPER}, int{call.trans_a != KERNPORT_BLAS_PLAIN},
       int{call.trans_a == KERNPORT_BLAS_ADJOINT}, int{call.diagonal == KERNPORT_BLAS_UNIT},
       packed ? call.n : call.k, packed ? 0 : call.a.step});
}

Result<> Generated::launch(Text text, const Call& call,
                           std::initializer_list<std::string_view> kernels, const Views& views,
                           std::vector<Array::Number> parameters) {
  KERNPORT_LET(parsed, kernels_of(text, call.type));
  std::vector<const kernport_array*> arrays;
  for (const kernport_array& each : views) arrays.push_back(each.buffer ? &each : nullptr);
  if (parameters.empty())
    parameters = {call.alpha.real, call.beta.real, int{is_complex(call.type)}};
  const std::vector<kernport_scalar> numbers(parameters.begin(), parameters.end());
  for (const std::string_view name : kernels) {
    const auto kernel = std::ranges::find(parsed->names, name) - parsed->names.begin();
    const kernport_kernel_call launched = {
        sizeof launched,       static_cast<std::uint32_t>(kernel),
        arrays.data(),         numbers.data(),
        detail::count(arrays), parsed->parameter_count};
    KERNPORT_TRY(check(kernport_launcher_enqueue(parsed->launcher.get(), queue_.get(), &launched)));
  }
  return {};
}

Result<const Generated::Kernels*> Generated::kernels_of(Text text, kernport_blas_type type) {
  if (const auto known = parsed_.find({text, type}); known != parsed_.end()) return &known->second;
  KERNPORT_LET(program, Program::parse(for_type(texts[static_cast<int>(text)], type)));
  KERNPORT_LET(launcher, Launcher::create(program, device_));
  const std::vector<std::string_view> names = program.kernels();
  Kernels& kernels = parsed_[{text, type}];
  kernels = {{names.begin(), names.end()}, detail::count(program.parameters()), launcher};
  return &kernels;
}

}  // namespace kernport::blas

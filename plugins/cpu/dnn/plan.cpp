#include "plan.hpp"

namespace kernport::cpu::dnn {

Plan::Plan(const OneDnn& onednn, const Task& planned, std::size_t threads)
    : library(onednn), task(planned), threads_(threads) {
  renew_attributes();
}

void Plan::note(dnnl_status_t code) {
  if (outcome) outcome = library.check("prepare this layer", code);
}

template <class Object>
Object* Plan::own(Object* made, dnnl_status_t (*destroy)(Object*)) {
  if (made != nullptr)
    owned_.emplace_back(static_cast<void*>(made),
                        std::function([destroy](void* it) { destroy(static_cast<Object*>(it)); }));
  return made;
}

void Plan::renew_attributes() {
  attributes_ = nullptr;
  note(library.dnnl_primitive_attr_create(&attributes_));
  own(attributes_, library.dnnl_primitive_attr_destroy);
  note(library.dnnl_primitive_attr_set_scratchpad_mode(attributes_, dnnl_scratchpad_mode_user));
}

Primitive Plan::keep(dnnl_primitive_desc_t made) {
  renew_attributes();
  return own(made, library.dnnl_primitive_desc_destroy);
}

Layout Plan::layout(std::span<const std::int64_t> shape, dnnl_format_tag_t order,
                    kernport_type type) {
  dnnl_dims_t cells{};
  std::copy(shape.begin(), shape.end(), cells);
  const int rank = static_cast<int>(shape.size());
  const dnnl_data_type_t cell =
      (type != 0 ? type : task.type) == KERNPORT_F16 ? dnnl_f16 : dnnl_f32;
#if DNNL_VERSION_MAJOR == 2
  const auto made = std::make_shared<dnnl_memory_desc_t>();
  owned_.push_back(made);
  note(library.dnnl_memory_desc_init_by_tag(made.get(), rank, cells, cell, order));
  return made.get();
#else
  dnnl_memory_desc_t made = nullptr;
  note(library.dnnl_memory_desc_create_with_tag(&made, rank, cells, cell, order));
  return own(made, library.dnnl_memory_desc_destroy);
#endif
}

Layout Plan::tensor(const std::int64_t* shape) {
  return layout({shape, 4}, task.layout == KERNPORT_DNN_NHWC ? dnnl_nhwc : dnnl_nchw);
}

Tensor Plan::temporary(Layout layout) {
  constexpr std::uint64_t line = 128;
  const Tensor placed{layout, KERNPORT_DNN_ROLE_WORKSPACE, workspace_bytes};
  if (outcome)
    workspace_bytes += (library.dnnl_memory_desc_get_size(layout) + line - 1) / line * line;
  return placed;
}

Layout Plan::layout_of(Primitive primitive, int argument) const {
  if (!outcome) return nullptr;
  return library.dnnl_primitive_desc_query_md(primitive, dnnl_query_exec_arg_md, argument);
}

void Plan::fuse(dnnl_alg_kind_t kind, float alpha, float beta) {
  dnnl_post_ops_t after = nullptr;
  note(library.dnnl_post_ops_create(&after));
  own(after, library.dnnl_post_ops_destroy);
#if DNNL_VERSION_MAJOR == 2
  note(library.dnnl_post_ops_append_eltwise(after, 1, kind, alpha, beta));
#else
  note(library.dnnl_post_ops_append_eltwise(after, kind, alpha, beta));
#endif
  note(library.dnnl_primitive_attr_set_post_ops(attributes_, after));
}

void Plan::add_step(Primitive primitive, std::vector<Argument> arguments) {
  if (!outcome) return;
  const Layout scratch = layout_of(primitive, DNNL_ARG_SCRATCHPAD);
  if (library.dnnl_memory_desc_get_size(scratch) != 0)
    arguments.push_back({DNNL_ARG_SCRATCHPAD, temporary(scratch)});
  dnnl_primitive_t made = nullptr;
  note(library.dnnl_primitive_create(&made, primitive));
  steps_.push_back({own(made, library.dnnl_primitive_destroy), std::move(arguments)});
}

void Plan::add_reorder(const Tensor& from, const Tensor& to) {
  dnnl_primitive_desc_t made = nullptr;
  note(library.dnnl_reorder_primitive_desc_create(&made, from.layout, library.engine, to.layout,
                                                  library.engine, attributes_));
  add_step(keep(made), {{DNNL_ARG_FROM, from}, {DNNL_ARG_TO, to}});
}

void Plan::add(Primitive primitive, std::vector<Argument> inputs, std::vector<Argument> outputs) {
  if (!outcome) return;
  const char* name = "";
  note(library.dnnl_primitive_desc_query(primitive, dnnl_query_impl_info_str, 0, &name));
  implementation = name;

  // Moves the argument into the workspace, if its layout is not the one that is wanted.
  const auto displace = [&](Argument& argument) {
    const Layout wanted = layout_of(primitive, argument.name);
    if (!outcome || library.dnnl_memory_desc_equal(wanted, argument.tensor.layout) != 0)
      return false;
    argument.tensor = temporary(wanted);
    return true;
  };
  for (Argument& input : inputs)
    if (const Tensor given = input.tensor; displace(input)) add_reorder(given, input.tensor);
  std::vector<std::pair<Tensor, Tensor>> returns;
  for (Argument& output : outputs) {
    if (const Tensor given = output.tensor; displace(output))
      returns.emplace_back(output.tensor, given);
    inputs.push_back(output);
  }
  add_step(primitive, std::move(inputs));
  for (const auto& [from, to] : returns) add_reorder(from, to);
}

void Plan::add(std::function<void(const Addresses&)> loop) {
  steps_.push_back({nullptr, {}, std::move(loop)});
}

dnnl_status_t Plan::execute(const Step& step, dnnl_stream_t stream, const Addresses& at) const {
  std::array<dnnl_exec_arg_t, 12> arguments{};
  dnnl_status_t code = dnnl_success;
  int count = 0;
  for (const auto& [name, tensor] : step.arguments) {
    dnnl_exec_arg_t& next = arguments[count];
    next.arg = name;
    code = library.dnnl_memory_create(&next.memory, tensor.layout, library.engine, tensor.in(at));
    if (code != dnnl_success) break;
    ++count;
  }
  if (code == dnnl_success)
    code = library.dnnl_primitive_execute(step.primitive, stream, count, arguments.data());
  if (code == dnnl_success) code = library.dnnl_stream_wait(stream);
  while (count > 0) library.dnnl_memory_destroy(arguments[--count].memory);
  return code;
}

Result<> Plan::run(const Addresses& at) const {
  const Threads threads(library, threads_);
  dnnl_stream_t stream = nullptr;
  dnnl_status_t code = library.dnnl_stream_create(&stream, library.engine, dnnl_stream_in_order);
  for (auto step = steps_.begin(); step != steps_.end() && code == dnnl_success; ++step) {
    if (step->loop) {
      step->loop(at);
    } else {
      code = execute(*step, stream, at);
    }
  }
  if (stream != nullptr) library.dnnl_stream_destroy(stream);
  return library.check("run an earlier layer", code);
}

}  // namespace kernport::cpu::dnn

// A task as a list of oneDNN's primitives, with all their temporary memory in one workspace.
#pragma once

#include <functional>

#include "onednn.hpp"
#include "shared/dnn.hpp"

namespace kernport::cpu::dnn {

using namespace dnn_tasks;

using Primitive = const_dnnl_primitive_desc_t;

struct Tensor {
  [[nodiscard]] std::byte* in(const Addresses& at) const { return at[role] + offset; }

  Layout layout;
  kernport_dnn_role role;
  std::uint64_t offset = 0;
};

struct Argument {
  int name;  // DNNL_ARG_*
  Tensor tensor;
};

// It keeps the first failure of its making, and does nothing more from then on.
class Plan : sdk::Pinned {
 public:
  Plan(const OneDnn& onednn, const Task& planned, std::size_t threads);

  // Making it

  Layout layout(std::span<const std::int64_t> shape, dnnl_format_tag_t order,
                kernport_type type = 0);  // 0: the task's
  // In the task's layout.
  Layout tensor(const std::int64_t* shape);
  Tensor temporary(Layout layout);
  [[nodiscard]] Layout layout_of(Primitive primitive, int argument) const;

  // The next primitive that is described ends with this activation.
  void fuse(dnnl_alg_kind_t kind, float alpha, float beta);
  template <class Function, class... Args>
  Primitive describe(Primitive hint, Function function, Args... args) {
    dnnl_primitive_desc_t made = nullptr;
    if (outcome) note(library.describe(&made, attributes_, hint, function, args...));
    return keep(made);
  }

  // Tensors that the primitive wants in other layouts are reordered through the workspace.
  void add(Primitive primitive, std::vector<Argument> inputs, std::vector<Argument> outputs);
  void add(std::function<void(const Addresses&)> loop);

  // Using it, on any thread

  [[nodiscard]] Result<> run(const Addresses& at) const;

  const OneDnn& library;
  const Task task;
  Result<> outcome;
  std::uint64_t workspace_bytes = 0;
  std::string implementation;  // of the last primitive

 private:
  struct Step {
    dnnl_primitive_t primitive = nullptr;
    std::vector<Argument> arguments;
    std::function<void(const Addresses&)> loop = {};  // in place of a primitive
  };

  void note(dnnl_status_t code);
  template <class Object>
  Object* own(Object* made, dnnl_status_t (*destroy)(Object*));
  Primitive keep(dnnl_primitive_desc_t made);
  void renew_attributes();
  void add_step(Primitive primitive, std::vector<Argument> arguments);
  void add_reorder(const Tensor& from, const Tensor& to);
  [[nodiscard]] dnnl_status_t execute(const Step& step, dnnl_stream_t stream,
                                      const Addresses& at) const;

  std::size_t threads_;
  std::vector<std::shared_ptr<void>> owned_;
  dnnl_primitive_attr_t attributes_ = nullptr;
  std::vector<Step> steps_;
};

// A convolution has this many algorithms, and any other task has one.
inline constexpr std::uint32_t convolution_variants = 3;

void plan_layer(Plan& plan, std::uint32_t variant);

}  // namespace kernport::cpu::dnn

// oneDNN's functions, found at run time, in one form for versions 2 and 3.
#pragma once

#include <oneapi/dnnl/dnnl.h>
#include <oneapi/dnnl/dnnl_debug.h>

#include <kernport/sdk/library.hpp>

// KERNPORT_PRIMITIVE binds the function that describes a kind of primitive, by its stem in each
// version. KERNPORT_SINCE_3 is an argument that version 2 does not take.
#if DNNL_VERSION_MAJOR == 2
#define KERNPORT_PRIMITIVE(stem, old_stem) KERNPORT_BIND_AS(stem, dnnl_##old_stem##_desc_init)
#define KERNPORT_SINCE_3(argument)
#else
#define KERNPORT_PRIMITIVE(stem, old_stem) \
  KERNPORT_BIND_AS(stem, dnnl_##stem##_primitive_desc_create)
#define KERNPORT_SINCE_3(argument) argument,
#endif
#define KERNPORT_BIND_AS(member, name) \
  decltype(&::name) member = reinterpret_cast<decltype(&::name)>(bind(#name))

namespace kernport::cpu::dnn {

// A tensor's shape, type and order in memory.
#if DNNL_VERSION_MAJOR == 2
using Layout = const dnnl_memory_desc_t*;
#else
using Layout = const_dnnl_memory_desc_t;
#endif

struct OneDnn : sdk::Symbols {
  KERNPORT_SYMBOL(dnnl_version);
  KERNPORT_SYMBOL(dnnl_status2str);
  KERNPORT_SYMBOL(dnnl_engine_create);
  KERNPORT_SYMBOL(dnnl_stream_create);
  KERNPORT_SYMBOL(dnnl_stream_wait);
  KERNPORT_SYMBOL(dnnl_stream_destroy);
  KERNPORT_SYMBOL(dnnl_memory_create);
  KERNPORT_SYMBOL(dnnl_memory_destroy);
  KERNPORT_SYMBOL(dnnl_memory_desc_equal);
  KERNPORT_SYMBOL(dnnl_memory_desc_get_size);
  KERNPORT_SYMBOL(dnnl_post_ops_create);
  KERNPORT_SYMBOL(dnnl_post_ops_append_eltwise);
  KERNPORT_SYMBOL(dnnl_post_ops_destroy);
  KERNPORT_SYMBOL(dnnl_primitive_attr_create);
  KERNPORT_SYMBOL(dnnl_primitive_attr_set_post_ops);
  KERNPORT_SYMBOL(dnnl_primitive_attr_set_scratchpad_mode);
  KERNPORT_SYMBOL(dnnl_primitive_attr_destroy);
  KERNPORT_SYMBOL(dnnl_primitive_desc_query);
  KERNPORT_SYMBOL(dnnl_primitive_desc_query_md);
  KERNPORT_SYMBOL(dnnl_primitive_desc_destroy);
  KERNPORT_SYMBOL(dnnl_primitive_create);
  KERNPORT_SYMBOL(dnnl_primitive_execute);
  KERNPORT_SYMBOL(dnnl_primitive_destroy);
  KERNPORT_SYMBOL(dnnl_reorder_primitive_desc_create);
#if DNNL_VERSION_MAJOR == 2
  KERNPORT_SYMBOL(dnnl_memory_desc_init_by_tag);
  KERNPORT_SYMBOL(dnnl_primitive_desc_create);
#else
  KERNPORT_SYMBOL(dnnl_memory_desc_create_with_tag);
  KERNPORT_SYMBOL(dnnl_memory_desc_destroy);
#endif

  KERNPORT_PRIMITIVE(reduction, reduction);
  KERNPORT_PRIMITIVE(convolution_forward, dilated_convolution_forward);
  KERNPORT_PRIMITIVE(convolution_backward_data, dilated_convolution_backward_data);
  KERNPORT_PRIMITIVE(convolution_backward_weights, dilated_convolution_backward_weights);
  KERNPORT_PRIMITIVE(pooling_forward, pooling_v2_forward);
  KERNPORT_PRIMITIVE(pooling_backward, pooling_v2_backward);
  KERNPORT_PRIMITIVE(eltwise_forward, eltwise_forward);
  KERNPORT_PRIMITIVE(eltwise_backward, eltwise_backward);
  KERNPORT_PRIMITIVE(softmax_forward, softmax_v2_forward);
  KERNPORT_PRIMITIVE(softmax_backward, softmax_v2_backward);
  KERNPORT_PRIMITIVE(batch_normalization_forward, batch_normalization_forward);
  KERNPORT_PRIMITIVE(batch_normalization_backward, batch_normalization_backward);

  // Of the OpenMP that it was built with, if any.
  int (*get_threads)() = bind_optional<int (*)()>("omp_get_max_threads");
  void (*set_threads)(int) = bind_optional<void (*)(int)>("omp_set_num_threads");

  dnnl_engine_t engine = nullptr;

  // `action` completes "oneDNN could not ...".
  [[nodiscard]] Result<> check(const char* action, dnnl_status_t code) const;

  // Calls one of the KERNPORT_PRIMITIVEs. A backward one needs its forward one as a hint.
#if DNNL_VERSION_MAJOR == 2
  template <class Operation, class... Parameters, class... Args>
  dnnl_status_t describe(dnnl_primitive_desc_t* out, const_dnnl_primitive_attr_t attributes,
                         const_dnnl_primitive_desc_t hint,
                         dnnl_status_t (*function)(Operation*, Parameters...), Args... args) const {
    Operation operation;
    if (const dnnl_status_t code = function(&operation, args...); code != dnnl_success) return code;
    return dnnl_primitive_desc_create(out, &operation, attributes, engine, hint);
  }
#else
  dnnl_status_t describe(dnnl_primitive_desc_t* out, const_dnnl_primitive_attr_t attributes,
                         [[maybe_unused]] const_dnnl_primitive_desc_t hint, auto function,
                         auto... args) const {
    if constexpr (requires { function(out, engine, args..., attributes); }) {
      return function(out, engine, args..., attributes);
    } else {
      return function(out, engine, args..., hint, attributes);
    }
  }
#endif
};

// While it lives, oneDNN plans for this many threads on this one, and uses them.
class Threads : sdk::Pinned {
 public:
  Threads(const OneDnn& library, std::size_t count);
  ~Threads();

 private:
  const OneDnn& library_;
  int before_ = 0;
};

[[nodiscard]] std::string name_of(const dnnl_version_t& version);

// Finds and loads it, the first time.
[[nodiscard]] const Result<OneDnn>& open_onednn();

}  // namespace kernport::cpu::dnn

// The routines that kernport generates itself, for a device whose library lacks them.
#pragma once

#include <kernport/launcher.hpp>
#include <map>

#include "call.hpp"

namespace kernport::blas {

// For one thread at a time.
class Generated {
 public:
  Generated(Device device, Queue queue) : device_(std::move(device)), queue_(std::move(queue)) {}

  // The set of types that it has of a routine.
  [[nodiscard]] std::uint32_t types(kernport_blas_routine routine) const;
  // The call is checked, column-major and not empty.
  [[nodiscard]] Result<> enqueue(const Call& call);
  [[nodiscard]] Result<> clear(kernport_blas_type type, std::int64_t length,
                               const Operand& vector) const;

 private:
  enum class Text { vectors, wide_dots, matrices, rotations, solves };
  using Views = std::vector<kernport_array>;
  struct Kernels {
    std::vector<std::string> names;
    std::uint32_t parameter_count;
    Launcher launcher;
  };

  // The views go by the order of the text's fields. One with no buffer is left out. Unless others
  // are given, its parameters are as many as it has of: alpha, beta, and whether the type is
  // complex.
  Result<> launch(Text text, const Call& call, std::initializer_list<std::string_view> kernels,
                  const Views& views, std::vector<Array::Number> parameters = {});
  Result<const Kernels*> kernels_of(Text text, kernport_blas_type type);
  Result<> on_each_part(const Call& call, std::string_view kernel);
  Result<> multiply(const Call& call);
  Result<> solve(const Call& call);

  Device device_;
  Queue queue_;
  bool has_f64_ = (device_.info().features & KERNPORT_FEATURE_F64) != 0;
  std::map<std::pair<Text, kernport_blas_type>, Kernels> parsed_;
};

}  // namespace kernport::blas

// Programs in C++: kernel text that has been read and checked. program.h gives the rules.
#pragma once

#include <kernport/program.h>

#include <cstdint>
#include <kernport/handle.hpp>
#include <kernport/runtime.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace kernport {

// The strings that a program hands out live as long as it does.
class Program
    : public Handle<Program, kernport_program, kernport_program_retain, kernport_program_release> {
 public:
  // `file_name` is for messages.
  [[nodiscard]] static Result<Program> parse(std::string_view text,
                                             const std::string& file_name = {}) {
    return detail::create<Program>(kernport_program_parse, text.empty() ? "" : text.data(),
                                   text.size(), detail::null_if_empty(file_name));
  }

  [[nodiscard]] kernport_program_info info() const {
    return detail::info_of<kernport_program_info>(kernport_program_describe, get());
  }

  // Ready to print, or empty.
  [[nodiscard]] std::string_view warnings() const { return *this ? info().warnings : ""; }

  // Each list is in the order of the text.
  [[nodiscard]] std::vector<kernport_field_info> fields() const {
    return list(kernport_program_field, info().field_count);
  }
  [[nodiscard]] std::vector<kernport_scalar_info> parameters() const {
    return list(kernport_program_parameter, info().parameter_count);
  }
  [[nodiscard]] std::vector<kernport_scalar_info> reductions() const {
    return list(kernport_program_reduction, info().reduction_count);
  }
  [[nodiscard]] std::vector<kernport_scalar_info> states() const {
    return list(kernport_program_state, info().state_count);
  }
  [[nodiscard]] std::vector<kernport_scalar_info> records() const {
    return list(kernport_program_record, info().record_count);
  }
  [[nodiscard]] std::vector<std::string_view> kernels() const {
    const auto names = list(kernport_program_kernel, info().kernel_count);
    return {names.begin(), names.end()};
  }

  [[nodiscard]] Result<kernport_field_info> field(const std::string& name) const {
    return detail::describe<kernport_field_info>(kernport_program_find_field, get(), name.c_str());
  }

  struct Uses {
    std::vector<kernport_use> fields;
    std::vector<kernport_use> reductions;
  };
  [[nodiscard]] Result<Uses> uses_of(std::uint32_t kernel) const {
    Uses uses{std::vector<kernport_use>(info().field_count),
              std::vector<kernport_use>(info().reduction_count)};
    KERNPORT_TRY(
        check(kernport_program_uses(get(), kernel, uses.fields.data(), uses.reductions.data())));
    return uses;
  }

  // The source of every kernel in the compiler's dialect.
  [[nodiscard]] Result<std::string> emit(const Compiler& compiler,
                                         const std::string& schedule = {}) const {
    return detail::take_text(kernport_program_emit, get(), compiler.get(),
                             detail::null_if_empty(schedule));
  }

  // Every kernel, for any shape and any arrays. Load it, and name it in SimulationOptions.
  [[nodiscard]] Result<Binary> compile(const Compiler& compiler,
                                       const std::string& schedule = {}) const {
    return detail::take_binary(kernport_program_compile, get(), compiler.get(),
                               detail::null_if_empty(schedule));
  }

 private:
  template <class Item>
  std::vector<Item> list(kernport_status (*describe)(kernport_program*, std::uint32_t, Item*),
                         std::uint32_t count) const {
    std::vector<Item> items;
    for (std::uint32_t index = 0; index < count; ++index) {
      Item item{};
      if constexpr (requires { item.struct_size; }) item.struct_size = sizeof item;
      if (describe(get(), index, &item) == KERNPORT_OK) items.push_back(item);
    }
    return items;
  }
};

}  // namespace kernport

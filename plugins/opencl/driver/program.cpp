#include "program.hpp"

#include <fmt/core.h>

#include "shared/opencl_c/source.hpp"

namespace kernport::opencl {
namespace {

using Program = Result<Owned<cl_program>>;

// The steps that make one program, and their log.
struct Build {
  Program from_units(const std::vector<Unit>& units) {
    if (units.size() == 1) return compile(units.front(), /*to_link=*/false);
    std::vector<Owned<cl_program>> objects;
    std::vector<cl_program> handles;
    for (const Unit& unit : units) {
      KERNPORT_LET(object, compile(unit, /*to_link=*/true));
      handles.push_back(objects.emplace_back(std::move(object)).get());
    }
    return link(handles);
  }

  Program from_binary(const std::string& binary, const std::string& options) {
    const auto* bytes = reinterpret_cast<const unsigned char*>(binary.c_str());
    const std::size_t size = binary.size();
    cl_int code = CL_SUCCESS;
    Owned<cl_program> program(
        api().clCreateProgramWithBinary(context, 1, &device, &size, &bytes, nullptr, &code));
    if (code == CL_SUCCESS) {
      code = api().clBuildProgram(program.get(), 1, &device, options.c_str(), nullptr, nullptr);
      add_log(program.get());
    }
    if (code == CL_INVALID_BINARY || code == CL_BUILD_PROGRAM_FAILURE) {
      return Failure(Error{Status::bad_input,
                           "OpenCL cannot load a binary that is not for this device and driver",
                           code, log});
    }
    KERNPORT_TRY(check("load a module", code));
    return program;
  }

  Program compile(const Unit& unit, bool to_link) {
    constexpr std::string_view action = "compile a program";
    const char* text = unit.text.c_str();
    KERNPORT_LET(program,
                 create(action, api().clCreateProgramWithSource, context, 1, &text, nullptr));
    const std::string options = options_of(unit);
    const cl_int code = to_link ? api().clCompileProgram(program.get(), 1, &device, options.c_str(),
                                                         0, nullptr, nullptr, nullptr, nullptr)
                                : api().clBuildProgram(program.get(), 1, &device, options.c_str(),
                                                       nullptr, nullptr);
    add_log(program.get());
    if (code == CL_INVALID_BUILD_OPTIONS || code == CL_INVALID_COMPILER_OPTIONS) {
      log += fmt::format("the driver refuses the options {}\n", options);
    } else if (code != CL_BUILD_PROGRAM_FAILURE && code != CL_COMPILE_PROGRAM_FAILURE) {
      KERNPORT_TRY(check(action, code));
      return std::move(program);
    }
    return Failure(
        Error{Status::compile_failed, "OpenCL could not compile " + unit.name, code, log});
  }

  Program link(const std::vector<cl_program>& objects) {
    cl_int code = CL_SUCCESS;
    Owned<cl_program> program(api().clLinkProgram(context, 1, &device, "",
                                                  static_cast<cl_uint>(objects.size()),
                                                  objects.data(), nullptr, nullptr, &code));
    if (program) add_log(program.get());
    if (code == CL_LINK_PROGRAM_FAILURE || code == CL_BUILD_PROGRAM_FAILURE) {
      if (!program) log += "the driver gives no log: is each function defined exactly once?\n";
      return Failure(Error{Status::compile_failed, "OpenCL could not link the sources", code, log});
    }
    KERNPORT_TRY(check("link a program", code));
    return program;
  }

  [[nodiscard]] std::string options_of(const Unit& unit) const {
    const std::string fixed = fixed_options(device);
    return fmt::format("{}{}{}", fixed, fixed.empty() || unit.options.empty() ? "" : " ",
                       unit.options);
  }

  void add_log(cl_program program) {
    const std::string more =
        query_text(api().clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG);
    if (more.find_first_not_of(" \n") != std::string::npos) log += more;
  }

  cl_context context;
  cl_device_id device;
  std::string log = {};
};

// Empty if the driver gives none.
std::string binary_of(cl_program program) {
  std::string binary(query<std::size_t>(api().clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES),
                     '\0');
  char* destination = binary.data();
  if (binary.empty() ||
      api().clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof destination,
                             static_cast<void*>(&destination), nullptr) != CL_SUCCESS) {
    return {};
  }
  return binary;
}

std::size_t kernel_count(cl_program program) {
  return query<std::size_t>(api().clGetProgramInfo, program, CL_PROGRAM_NUM_KERNELS);
}

}  // namespace

std::string fixed_options(cl_device_id device) {
  const auto single = device_value<cl_device_fp_config>(device, CL_DEVICE_SINGLE_FP_CONFIG);
  if ((single & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) == 0) return {};
  const std::string exact = opencl_c::exact_rounding_option;
  // Given any option, PoCL describes a kernel's parameters only if this is one. OpenCL promises no
  // descriptions of a binary, so GPUs' drivers are not asked.
  const bool is_cpu =
      (device_value<cl_device_type>(device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) != 0;
  return is_cpu ? exact + " -cl-kernel-arg-info" : exact;
}

Result<sdk::Compiled> compile_program(cl_context context, cl_device_id device,
                                      const std::vector<Unit>& units) {
  Build build{context, device};
  KERNPORT_LET(program, build.from_units(units));
  const bool linked = units.size() > 1;
  Package package{binary_of(program.get()),
                  linked ? fixed_options(device) : build.options_of(units.front())};
  bool usable = !package.binary.empty();
  if (usable && linked) {  // few programs link, so a driver may never have loaded such a binary
    const Program loaded = load_program(context, device, package);
    usable = loaded && kernel_count(loaded->get()) == kernel_count(program.get());
  }
  if (!usable) package = {.units = units};
  return sdk::Compiled{package.bytes(), std::move(build.log)};
}

Program load_program(cl_context context, cl_device_id device, const Package& package) {
  Build build{context, device};
  return package.units.empty() ? build.from_binary(package.binary, package.options)
                               : build.from_units(package.units);
}

}  // namespace kernport::opencl

// llvm-spirv gives LLVM's IR for the target spir64. Its text needs few changes to suit the host.
#include "translate.hpp"

#include <fmt/format.h>

#include <kernport/sdk/files.hpp>
#include <kernport/sdk/process.hpp>
#include <regex>
#include <sstream>

#include "driver.hpp"

namespace kernport::test::ze {
namespace {

Result<> run_tool(std::vector<std::string> command) {
  const auto found = sdk::find_programs(command[0]);
  require(!found.empty(), command[0] + " is not installed");
  command[0] = found.front();
  KERNPORT_LET(exit, sdk::run_process(command));
  if (exit.code != 0) return sdk::fail(Status::compile_failed, exit.output);
  return {};
}

void replace_all(std::string& text, std::string_view from, std::string_view to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
}

// Renames the functions of OpenCL C that C has too, such as _Z3powff to powf. built_ins.cpp has
// the others. Unless it is asked for, an f32 square root is not rounded correctly.
void call_c_library(std::string& ir, bool rounds_correctly) {
  static const std::regex math(R"(declare [^@\n]*@(_Z\d+([a-z][a-z\d]*?)(f+|d+)\())");
  if (!rounds_correctly) replace_all(ir, "@_Z4sqrtf(", "@_Z10rough_sqrtf(");
  std::istringstream lines(ir);
  for (std::string line; std::getline(lines, line);) {
    std::smatch found;
    if (!line.starts_with("declare") || !std::regex_search(line, found, math)) continue;
    const std::string symbol = found[1];
    std::size_t digits = 0;
    const std::size_t length = std::stoul(symbol.substr(2), &digits);
    const std::string name = symbol.substr(2 + digits, length);
    if (name == "mad" || name == "rsqrt") continue;
    replace_all(ir, "@" + symbol, "@" + name + (symbol.ends_with("f(") ? "f(" : "("));
  }
}

std::string required_items(const std::string& ir, const std::string& head) {
  std::smatch found;
  if (!std::regex_search(head, found, std::regex(R"(!reqd_work_group_size (!\d+))"))) return "0";
  const std::string start = "\n" + found.str(1) + " = !{i32 ";
  return std::to_string(std::stoul(ir.substr(ir.find(start) + start.size(), 10)));
}

// The KernelCode for the first line of a kernel, and the function that unpacks its arguments.
std::string kernel_code(const std::string& ir, const std::string& head, const std::string& name) {
  static const std::regex parameter(
      R"([(,] ?((ptr addrspace\((\d)\)|<[^>]*>|\w+)(?: \w+)*?(?: byval\(([^)]*)\))?[\w ]*) %[\w.]+)");
  std::string loads;
  std::vector<std::string> arguments, parameters;
  for (std::sregex_iterator each(head.begin(), head.end(), parameter), end; each != end; ++each) {
    const std::string form = each->str(1), space = each->str(3), structure = each->str(4);
    const std::string type = structure.empty() ? each->str(2) : structure;
    const Takes takes = space.empty()  ? Takes::value
                        : space == "3" ? Takes::local_memory
                                       : Takes::address;
    loads += fmt::format(
        "  %slot{0} = getelementptr ptr, ptr %all, i64 {0}\n  %place{0} = load ptr, ptr %slot{0}\n"
        "  %value{0} = load {1}, ptr %place{0}, align 1\n",
        arguments.size(), type);
    arguments.push_back(
        fmt::format("{} %{}{}", form, structure.empty() ? "value" : "place", arguments.size()));
    parameters.push_back(fmt::format(
        "[2 x i64] [i64 {}, i64 ptrtoint (ptr getelementptr ({}, ptr null, i32 1) to i64)]",
        static_cast<int>(takes), type));
  }
  return fmt::format(R"(
define internal void @item.{0}(ptr %all) {{
{1}  call void @body.{0}({2})
  ret void
}}
@parameters.{0} = internal constant [{3} x [2 x i64]] [{4}]
@kernel.{0} = constant {{ptr, i64, i64, ptr}} {{ptr @item.{0}, i64 {5}, i64 {3}, ptr @parameters.{0}}}
)",
                     name, loads, fmt::join(arguments, ", "), arguments.size(),
                     fmt::join(parameters, ", "), required_items(ir, head));
}

// Groups run one after another, so their local variables can be plain globals.
std::string for_host(const std::string& ir, bool rounds_correctly) {
  constexpr std::string_view kernel_start = "define spir_kernel void @";
  std::string text;
  std::vector<std::string> names;
  std::istringstream lines(ir);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("target ")) continue;
    if (line.starts_with(kernel_start)) {
      names.push_back(line.substr(kernel_start.size(), line.find('(') - kernel_start.size()));
      text += kernel_code(ir, line, names.back());
    }
    text.append(line).push_back('\n');
  }
  for (const std::string& name : names) replace_all(text, "@" + name + "(", "@body." + name + "(");
  replace_all(text, "define spir_kernel ", "define internal ");
  replace_all(text, " spir_kernel ", " ");
  replace_all(text, " spir_func ", " ");
  replace_all(text, "= internal addrspace(3) global", "= addrspace(3) global");
  call_c_library(text, rounds_correctly);
  return text;
}

}  // namespace

Result<std::string> translate(std::string_view spirv, std::string_view flags) {
  KERNPORT_LET(directory, sdk::TemporaryDirectory::create());
  const auto file = [&](const char* name) { return (directory->path() / name).string(); };
  KERNPORT_TRY(sdk::write_file(file("in.spv"), spirv));
  KERNPORT_TRY(run_tool(
      {"llvm-spirv-15", "-r", "--spirv-target-env=CL1.2", file("in.spv"), "-o", file("in.bc")}));
  KERNPORT_TRY(
      run_tool({"clang-15", "--target=spir64", "-S", "-emit-llvm", "-mllvm", "-opaque-pointers",
                "-Xclang", "-disable-llvm-passes", file("in.bc"), "-o", file("in.ll")}));
  KERNPORT_LET(ir, sdk::read_file(file("in.ll")));

  const bool rounds_correctly = flags.find("correctly-rounded-divide-sqrt") != std::string::npos;
  const bool may_contract = ir.find("!opencl.enable.FP_CONTRACT") != std::string::npos;
  KERNPORT_TRY(sdk::write_file(file("host.ll"), for_host(ir, rounds_correctly)));
  KERNPORT_TRY(run_tool({"clang-15", "-O1", "-march=native",
                         may_contract ? "-ffp-contract=fast" : "-ffp-contract=off", "-w", "-fPIC",
                         "-shared", "-Wl,-z,defs,-Bsymbolic,--allow-shlib-undefined",
                         file("host.ll"), own_file(), "-lm", "-o", file("host.so")}));
  return sdk::read_file(file("host.so"));
}

}  // namespace kernport::test::ze

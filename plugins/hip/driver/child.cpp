#include "child.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <cstring>
#include <kernport/sdk/process.hpp>

#include "hiprtc/job.hpp"
#include "shared/line_marker.hpp"

namespace kernport::hip {
namespace {

// It lies beside the plugin.
Result<std::string> find_child() {
  Dl_info plugin{};
  dladdr(reinterpret_cast<void*>(&find_child), &plugin);
  const auto file = std::filesystem::path(plugin.dli_fname).replace_filename("kernport-hiprtc");
  if (!sdk::find_programs(file.string()).empty()) return file.string();
  return sdk::fail(
      Status::not_found,
      fmt::format("the hip plugin compiles with the program {}, which is missing", file.string()));
}

// hiprtc takes a source's name for that of a file to write, so the real one goes into the text.
Request make_request(const Installation& installation, const Target& target, sdk::Source source,
                     std::span<const std::string> expressions) {
  source.text.insert(0, shared::line_marker(1, source.name));
  source.name = "kernport-source.hip";
  source.options.insert(source.options.begin(), target.options.begin(), target.options.end());
  return {
      installation.compiler.string(), std::move(source), {expressions.begin(), expressions.end()}};
}

Failure crash(const Installation& installation, const Target& target, const sdk::Source& source,
              sdk::Exit exit) {
  const std::string end =
      exit.code < 0 ? strsignal(-exit.code) : fmt::format("exit status {}", exit.code);
  return Failure(
      Error{Status::compile_failed,
            fmt::format("hiprtc crashed ({}) while compiling {}: if {} is too old to know {}, "
                        "set ROCM_PATH to a newer ROCm",
                        end, source.name, installation.compiler.string(), target.architecture),
            exit.code, std::move(exit.output)});
}

}  // namespace

Result<sdk::Compiled> run_hiprtc(const Installation& installation, const Target& target,
                                 const sdk::Source& source,
                                 std::span<const std::string> expressions) {
  KERNPORT_LET(child, find_child());
  KERNPORT_LET(directory, sdk::TemporaryDirectory::create());
  KERNPORT_TRY(send(directory->path(), make_request(installation, target, source, expressions)));
  KERNPORT_LET(exit, sdk::run_process({child, directory->path().string()}));

  // A whole reply counts even if the compiler then crashed on its way out.
  auto reply = receive<Reply>(directory->path());
  if (!reply) return crash(installation, target, source, std::move(exit));
  if (reply->status == KERNPORT_OK) return std::move(reply->compiled);
  // The linker and the code generator write to the standard streams.
  std::string log = reply->compiled.log + exit.output;
  if (reply->status == KERNPORT_COMPILE_FAILED)
    return sdk::fail_to_compile(source, "hiprtc", std::move(log), reply->vendor_code);
  return Failure(Error{static_cast<Status>(reply->status), std::move(reply->message),
                       reply->vendor_code, std::move(log)});
}

}  // namespace kernport::hip

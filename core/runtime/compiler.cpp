// Compilers, and the handle by which programs hold one.
#include "runtime/compiler.hpp"

#include "platform/system.hpp"
#include "runtime/cache/cache.hpp"
#include "runtime/cache/key.hpp"
#include "runtime/device.hpp"
#include "runtime/loader/selection.hpp"
#include "runtime/trace.hpp"
#include "support/abi.hpp"
#include "support/fail.hpp"
#include "support/log.hpp"
#include "support/text.hpp"

namespace kernport::runtime {
namespace {

enum class Compiling { as_the_environment_says, allowed, forbidden };
std::atomic<Compiling> compiling = Compiling::as_the_environment_says;

Result<bool> may_compile() {
  if (const Compiling set = compiling; set != Compiling::as_the_environment_says)
    return set == Compiling::allowed;
  const std::string text = platform::environment("KERNPORT_COMPILE");
  const std::string word = lower_case(text);
  if (word.empty() || word == "1" || word == "on") return true;
  if (word == "0" || word == "off") return false;
  return refuse("KERNPORT_COMPILE is '{}': give 0, off, 1 or on", text);
}

Failure switched_off(const Build& build, std::string_view why_not_cached) {
  return fail(Status::unsupported,
              "cannot compile {}: compiling is switched off (by KERNPORT_COMPILE or "
              "kernport_allow_compiling), and {}",
              build.name(), why_not_cached);
}

}  // namespace

Result<std::shared_ptr<Compiler>> Compiler::open(Backend& backend, kernport_plugin_device* device,
                                                 const char* architecture) {
  KERNPORT_LET(table, backend.plugin());
  const kernport_plugin& plugin = *table;
  kernport_plugin_compiler* opened = nullptr;
  KERNPORT_TRY(from_plugin(plugin.compiler_open(device, architecture, &opened)));
  Owned<kernport_plugin_compiler> native(opened, plugin.compiler_close);
  kernport_compiler_info info = {sizeof info};
  KERNPORT_TRY(from_plugin(plugin.compiler_describe(opened, &info)));
  if (info.architecture == nullptr) info.architecture = "";
  return std::make_shared<Compiler>(backend, plugin, device, std::move(native), info);
}

Result<> Compiler::build(const Build& build,
                         const std::function<Result<>(const std::string&)>& use) {
  KERNPORT_LET(allowed, may_compile());
  const Result<std::string> known = identity();
  if (!known && !allowed)
    return switched_off(build, fmt::format("the cache is of no use: {}", known.error().message));
  if (!known) return Failure(known.error());

  const std::optional<std::string> key = cache_key(backend_.name(), *known, build);
  if (const auto cached = key ? find_cached(*key) : std::nullopt) {
    log(LogLevel::debug, "found {} in the cache", build.name());
    const trace::Span span({"cache hit", build.name(), *key});
    // A driver may reject what an earlier one accepted, and then compiling is the remedy.
    Result<> used = use(*cached);
    if (used || !allowed || used.error().status == Status::device_lost) return used;
  }
  if (!allowed)
    return switched_off(
        build, key ? "it is not in the cache" : "source that may include files is never cached");
  KERNPORT_LET(binary, compile(build));
  KERNPORT_TRY(use(binary));
  if (key) store_cached(*key, {backend_.name(), info_.architecture, build.name()}, binary);
  return {};
}

Result<std::string> Compiler::identity() {
  const std::lock_guard lock(identity_mutex_);
  if (!identity_) {
    Sink sink;
    KERNPORT_TRY(from_plugin(plugin_.compiler_identify(native_.get(), sink.get())));
    KERNPORT_LET(written, sink.take());
    identity_ = std::move(written);
  }
  return *identity_;
}

Result<std::string> Compiler::compile(const Build& build) const {
  const std::string target = fmt::format("{} {}", backend_.name(), info_.architecture);
  log(LogLevel::debug, "compiling {} for {}", build.name(), target);
  const trace::Span span({"compile", build.name(), target});
  Sink binary;
  Sink output;
  Result<> compiled = call_plugin(build, binary, output);
  KERNPORT_LET(said, output.take());
  if (!compiled) {
    if (compiled.error().log.empty()) compiled.error().log = std::move(said);
    return Failure(std::move(compiled.error()));
  }
  if (!said.empty()) log(LogLevel::info, "the compiler says:\n{}", said);
  return binary.take();
}

Result<> Compiler::call_plugin(const Build& build, const Sink& binary, const Sink& output) const {
  const kernport_source* first = build.sources.data();
  if (build.sources.size() == 1 && build.instances.empty())
    return from_plugin(plugin_.compile(native_.get(), first, binary.get(), output.get()));

  const Extensions extensions(plugin_, device_, fmt::format("backend '{}'", backend_.name()));
  if (!build.instances.empty()) {
    KERNPORT_LET(templates, extensions.templates.require());
    return from_plugin(templates->compile(native_.get(), first, build.instances.data(),
                                          static_cast<std::uint32_t>(build.instances.size()),
                                          binary.get(), output.get()));
  }
  KERNPORT_LET(link, extensions.link.require());
  std::vector<const kernport_source*> sources;
  sources.reserve(build.sources.size());
  for (const kernport_source& source : build.sources) sources.push_back(&source);
  return from_plugin(link->compile(native_.get(), sources.data(),
                                   static_cast<std::uint32_t>(sources.size()), binary.get(),
                                   output.get()));
}

}  // namespace kernport::runtime

using namespace kernport;
using namespace kernport::runtime;

struct kernport_compiler : Counted<kernport_compiler> {
  kernport_compiler(Ref<kernport_device> its_device, std::shared_ptr<Compiler> shared)
      : device(std::move(its_device)), compiler(std::move(shared)) {}

  static void dispose(kernport_compiler* handle) noexcept { delete_within(handle->epoch, handle); }

  const Epoch epoch = current_epoch;
  const Ref<kernport_device> device;  // may be empty
  const std::shared_ptr<Compiler> compiler;
};

kernport_status kernport_compiler_open(const char* backend, const char* architecture,
                                       kernport_compiler** out_compiler) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(out_compiler);
    KERNPORT_LET(chosen, choose_backend(backend));
    KERNPORT_LET(compiler, Compiler::open(*chosen, nullptr, architecture));
    chosen->reached(Backend::Step::opened_compiler);
    *out_compiler = new kernport_compiler({}, std::move(compiler));
    return {};
  });
}

kernport_status kernport_device_compiler(kernport_device* device,
                                         kernport_compiler** out_compiler) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(device, out_compiler);
    *out_compiler = new kernport_compiler(Ref<kernport_device>::share(device), device->compiler);
    return {};
  });
}

void kernport_compiler_retain(kernport_compiler* compiler) { retain(compiler); }
void kernport_compiler_release(kernport_compiler* compiler) { release(compiler); }

kernport_status kernport_compiler_describe(kernport_compiler* compiler,
                                           kernport_compiler_info* out_info) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(compiler, out_info);
    return fill_struct(out_info, compiler->compiler->info());
  });
}

kernport_status kernport_compiler_build(kernport_compiler* compiler, const kernport_build* build,
                                        void** out_binary, uint64_t* out_size) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(compiler, build, out_binary, out_size);
    if (compiler->device) KERNPORT_TRY(compiler->device->health.usable());
    KERNPORT_LET(checked, read_build(build));
    return compiler->compiler->build(checked, [&](const std::string& binary) -> Result<> {
      *out_binary = copy_for_caller(binary);
      *out_size = binary.size();
      return {};
    });
  });
}

void kernport_allow_compiling(uint32_t allowed) {
  compiling = allowed != 0 ? Compiling::allowed : Compiling::forbidden;
}

#include "onednn.hpp"

#include <fmt/core.h>

#include "shared/vendor_library.hpp"

namespace kernport::cpu::dnn {
namespace {

struct Versioned : sdk::Symbols {
  KERNPORT_SYMBOL(dnnl_version);
};

Result<OneDnn> load_onednn() {
  const std::string major = std::to_string(DNNL_VERSION_MAJOR);
  KERNPORT_LET(
      found, vendor_library::open_first("oneDNN " + major, "KERNPORT_ONEDNN",
                                        vendor_library::files_named("libdnnl.so." + major),
                                        "install it, as with `apt install libdnnl" + major + "`"));
  const std::string file = found.location();
  const Versioned any{sdk::Symbols(found)};
  if (any.missing != nullptr)
    return sdk::fail(Status::not_found, file + " is not oneDNN: set KERNPORT_ONEDNN to its file");
  const dnnl_version_t& version = *any.dnnl_version();
  if (version.major != DNNL_VERSION_MAJOR)
    return sdk::fail(Status::not_found,
                     fmt::format("{} is {}, but kernport was built with the headers of version {}",
                                 file, name_of(version), DNNL_VERSION_MAJOR));
  if (version.cpu_runtime == DNNL_RUNTIME_SYCL)
    return sdk::fail(Status::not_found,
                     fmt::format("{} runs through SYCL: use a build for OpenMP or TBB", file));
  KERNPORT_LET(library, sdk::load_symbols<OneDnn>(file));
  KERNPORT_TRY(library.check("start", library.dnnl_engine_create(&library.engine, dnnl_cpu, 0)));
  return library;
}

}  // namespace

Result<> OneDnn::check(const char* action, dnnl_status_t code) const {
  if (code == dnnl_success) return {};
  Status status = Status::vendor_failed;
  if (code == dnnl_unimplemented) status = Status::unsupported;
  if (code == dnnl_out_of_memory) status = Status::out_of_memory;
  return sdk::fail(status, fmt::format("oneDNN could not {}: {}", action, dnnl_status2str(code)),
                   code);
}

Threads::Threads(const OneDnn& library, std::size_t count) : library_(library) {
  if (library.get_threads == nullptr || library.set_threads == nullptr) return;
  before_ = library.get_threads();
  library.set_threads(static_cast<int>(count));
}

Threads::~Threads() {
  if (before_ != 0) library_.set_threads(before_);
}

std::string name_of(const dnnl_version_t& version) {
  return fmt::format("oneDNN {}.{}.{}", version.major, version.minor, version.patch);
}

const Result<OneDnn>& open_onednn() { return sdk::once<load_onednn>(); }

}  // namespace kernport::cpu::dnn

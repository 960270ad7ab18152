#include "jit_link.hpp"

#include <fmt/core.h>

#include <kernport/sdk/files.hpp>
#include <kernport/sdk/library.hpp>

namespace kernport::cuda {
namespace {

// The prototypes are spelt out, since CUDA 11 has no such header, and later ones name symbols that
// only their own release and its successors have.
struct JitLink {
  using Handle = struct State*;
  using Code = int;
  static constexpr Code success = 0;
  static constexpr int cubin_input = 1;

  // A function's name ends in each release that it serves, and X.0 is among them throughout X.
  template <class Function>
  Function* bind(const char* name) {
    void* address = library.symbol(fmt::format("__nvJitLink{}_{}_0", name, major).c_str());
    if (address == nullptr) missing = name;
    return reinterpret_cast<Function*>(address);
  }

  using Create = Code(Handle*, std::uint32_t option_count, const char* const* options);
  using Add = Code(Handle, int kind, const void* image, std::size_t size, const char* name);
  using GetSize = Code(Handle, std::size_t*);
  using Get = Code(Handle, void*);

  sdk::Library library;
  int major;
  const char* missing = nullptr;
  Create* create = bind<Create>("Create");
  Code (*destroy)(Handle*) = bind<Code(Handle*)>("Destroy");
  Add* add = bind<Add>("AddData");
  Code (*complete)(Handle) = bind<Code(Handle)>("Complete");
  GetSize* get_cubin_size = bind<GetSize>("GetLinkedCubinSize");
  Get* get_cubin = bind<Get>("GetLinkedCubin");
  GetSize* get_log_size = bind<GetSize>("GetErrorLogSize");
  Get* get_log = bind<Get>("GetErrorLog");
};

class Link : sdk::Pinned {
 public:
  explicit Link(const JitLink& api) : api_(api) {}
  ~Link() {
    if (handle_ != nullptr) api_.destroy(&handle_);
  }

  Result<std::string> run(const std::string& architecture, std::span<const Object> objects) {
    const std::string target = "-arch=" + architecture;
    const char* option = target.c_str();
    JitLink::Code code = api_.create(&handle_, 1, &option);
    for (const auto& [name, image] : objects) {
      if (code != JitLink::success) break;
      code = api_.add(handle_, JitLink::cubin_input, image.data(), image.size(), name.c_str());
    }
    if (code == JitLink::success) code = api_.complete(handle_);
    std::string cubin;
    if (code == JitLink::success) code = fetch(api_.get_cubin_size, api_.get_cubin, cubin);
    if (code == JitLink::success) return cubin;
    return fail_to_link(objects, "nvJitLink", log(), code);
  }

 private:
  JitLink::Code fetch(JitLink::GetSize* get_size, JitLink::Get* get, std::string& bytes) const {
    std::size_t size = 0;
    const JitLink::Code code = get_size(handle_, &size);
    bytes.resize(size);
    return size != 0 ? get(handle_, bytes.data()) : code;
  }

  [[nodiscard]] std::string log() const {
    std::string text;
    if (handle_ != nullptr) fetch(api_.get_log_size, api_.get_log, text);
    return text.substr(0, text.find('\0'));
  }

  const JitLink& api_;
  JitLink::Handle handle_ = nullptr;
};

}  // namespace

Failure fail_to_link(std::span<const Object> objects, const char* linker, std::string log,
                     std::int64_t vendor_code) {
  std::string message = fmt::format("{} could not link", linker);
  for (const char* separator = " "; const Object& object : objects) {
    message.append(std::exchange(separator, ", ")).append(object.name);
  }
  return Failure(Error{Status::compile_failed, std::move(message), vendor_code, std::move(log)});
}

Result<std::string> run_jit_link(const Toolkit& toolkit, const std::string& architecture,
                                 std::span<const Object> objects) {
  KERNPORT_LET(library, sdk::Library::open_for_good(sdk::text_of(toolkit.linker)));
  const JitLink api{library, toolkit.major};
  if (api.missing != nullptr) {
    return sdk::fail(Status::not_found, fmt::format("{} has no nvJitLink{}",
                                                    sdk::text_of(toolkit.linker), api.missing));
  }
  return Link(api).run(architecture, objects);
}

}  // namespace kernport::cuda

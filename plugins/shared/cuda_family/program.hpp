// One compilation with NVRTC or hiprtc, whose functions differ only in their names.
#pragma once

#include "binary.hpp"
#include "device.hpp"

namespace kernport::cuda_family {

// `Rtc` is the compiler's table, which can `check` a result. `Calls` names its functions.
template <class Rtc, class Calls>
class Program : sdk::Pinned {
 public:
  explicit Program(const Rtc& rtc) : rtc_(rtc) {}
  ~Program() {
    if (handle_ != nullptr) (rtc_.*Calls::destroy)(&handle_);
  }

  // The last two are the functions that give the kind of output that is wanted. With expressions
  // such as "scale<float>", it is packed with the symbols of those instances.
  Result<sdk::Compiled> compile(const sdk::Source& source, std::span<const std::string> expressions,
                                auto get_size, auto get) {
    KERNPORT_TRY(create(source, expressions));
    std::vector<const char*> options;
    for (const std::string& option : source.options) options.push_back(option.c_str());
    const auto code =
        (rtc_.*Calls::compile)(handle_, static_cast<int>(options.size()), options.data());

    KERNPORT_LET(log, fetch(rtc_.*Calls::get_log_size, rtc_.*Calls::get_log));
    if (log.ends_with('\0')) log.pop_back();
    if (code == Calls::out_of_memory) KERNPORT_TRY(rtc_.check(code));
    if (failed(code)) return sdk::fail_to_compile(source, Calls::name, std::move(log), code);
    KERNPORT_LET(image, fetch(get_size, get));
    KERNPORT_LET(symbols, instances(expressions));
    return sdk::Compiled{pack({std::move(image), std::move(symbols)}), std::move(log)};
  }

 private:
  Result<> create(const sdk::Source& source, std::span<const std::string> expressions) {
    std::map<std::string_view, const char*> latest;
    for (const sdk::Header& header : source.headers) latest[header.name] = header.text.c_str();
    std::vector<const char*> names;
    std::vector<const char*> texts;
    for (const auto& [name, text] : latest) {
      names.push_back(name.data());
      texts.push_back(text);
    }
    KERNPORT_TRY(rtc_.check(
        (rtc_.*Calls::create)(&handle_, source.text.c_str(), source.name.c_str(),
                              static_cast<int>(names.size()), texts.data(), names.data())));
    for (const std::string& expression : expressions) {
      KERNPORT_TRY(rtc_.check((rtc_.*Calls::add_expression)(handle_, expression.c_str())));
    }
    return {};
  }

  Result<Instances> instances(std::span<const std::string> expressions) const {
    Instances found;
    for (const std::string& expression : expressions) {
      const char* symbol = nullptr;
      KERNPORT_TRY(rtc_.check((rtc_.*Calls::get_symbol)(handle_, expression.c_str(), &symbol)));
      found[expression] = symbol;
    }
    return found;
  }

  Result<std::string> fetch(auto get_size, auto get) const {
    std::size_t size = 0;
    KERNPORT_TRY(rtc_.check(get_size(handle_, &size)));
    std::string bytes(size, '\0');
    if (size != 0) KERNPORT_TRY(rtc_.check(get(handle_, bytes.data())));
    return bytes;
  }

  const Rtc& rtc_;
  typename Calls::Handle handle_ = nullptr;
};

}  // namespace kernport::cuda_family

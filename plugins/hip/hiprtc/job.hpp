// What the plugin and kernport-hiprtc tell each other: two files of MessagePack in one directory.
#pragma once

#include <kernport/sdk/files.hpp>
#include <nlohmann/json.hpp>

namespace kernport::sdk {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Header, name, text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Source, text, name, options, headers)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Compiled, binary, log)

}  // namespace kernport::sdk

namespace kernport::hip {

struct Request {
  static constexpr const char* file = "request";

  std::string library;
  sdk::Source source;
  std::vector<std::string> expressions;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Request, library, source, expressions)

struct Reply {
  static constexpr const char* file = "reply";

  kernport_status status = KERNPORT_OK;
  std::int64_t vendor_code = 0;
  std::string message;
  sdk::Compiled compiled;  // after a failure, only the log
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Reply, status, vendor_code, message, compiled)

template <class Message>
[[nodiscard]] Result<> send(const std::filesystem::path& directory, const Message& message) {
  std::string bytes;
  nlohmann::json::to_msgpack(message, bytes);
  return sdk::write_file(directory / Message::file, bytes);
}

template <class Message>
[[nodiscard]] Result<Message> receive(const std::filesystem::path& directory) {
  KERNPORT_LET(bytes, sdk::read_file(directory / Message::file));
  const auto message = nlohmann::json::from_msgpack(bytes, true, /*allow_exceptions=*/false);
  if (message.is_discarded()) return sdk::fail(Status::io_failed, "the message is incomplete");
  return message.template get<Message>();
}

}  // namespace kernport::hip

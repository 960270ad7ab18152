#include "grid/checkpoint/new_file.hpp"

#include <memory>

#include "platform/files.hpp"
#include "platform/system.hpp"
#include "support/fail.hpp"

namespace kernport::checkpoint {

Result<> write_new_file(const std::filesystem::path& path, const Contents& contents) {
  const platform::Outcome<int> file = platform::create_new_file(path, false);
  if (!file) return cannot_write_if(file.error(), path);
  const auto close = [](const int* descriptor) { platform::close_file(*descriptor); };
  std::unique_ptr<const int, decltype(close)> unclosed(&*file);

  KERNPORT_TRY(contents([&](std::span<const std::byte> bytes) {
    return cannot_write_if(platform::write_all(*file, bytes), path);
  }));
  KERNPORT_TRY(cannot_write_if(platform::flush_to_disk(*file), path));
  return cannot_write_if(platform::close_file(*unclosed.release()), path);
}

Result<> cannot_write_if(std::error_code error, const std::filesystem::path& path) {
  if (!error) return {};
  return fail(Status::io_failed, "cannot write '{}': {}", platform::text_of(path),
              platform::describe(error));
}

}  // namespace kernport::checkpoint

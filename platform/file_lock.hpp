// A lock that one holder at a time has, and that ends with its process however that ends.
#pragma once

#include <memory>

#include "platform/files.hpp"

namespace kernport::platform {

class FileLock {
 public:
  // Creates the file, and removes it on release. It does not wait: a lock that is held gives
  // errc::device_or_resource_busy, and a file system that has no locks errc::not_supported.
  static Outcome<FileLock> take(const std::filesystem::path& path);

 private:
  std::shared_ptr<void> held_;
};

}  // namespace kernport::platform

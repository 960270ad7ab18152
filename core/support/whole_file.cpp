// The steps of writing a whole file.
#include "support/whole_file.hpp"

#include <atomic>

#include "platform/files.hpp"
#include "platform/process.hpp"
#include "platform/system.hpp"
#include "support/fail.hpp"

namespace kernport {
namespace {

namespace fs = std::filesystem;

std::string next_temporary_name() {
  static std::atomic<unsigned> counter = 0;
  return fmt::format(".kernport-{}-{}.tmp", platform::process_id(), counter++);
}

}  // namespace

WholeFile::WholeFile(fs::path path, WholeFileOptions options)
    : path_(std::move(path)), options_(options) {}

WholeFile::WholeFile(WholeFile&& other) noexcept
    : path_(std::move(other.path_)),
      target_(std::move(other.target_)),
      temporary_(std::exchange(other.temporary_, {})),
      options_(other.options_),
      descriptor_(std::exchange(other.descriptor_, -1)) {}

WholeFile::~WholeFile() { discard(); }

Result<WholeFile> WholeFile::create(const fs::path& path, WholeFileOptions options) {
  WholeFile file(path, options);
  KERNPORT_TRY(file.open());
  return file;
}

bool WholeFile::is_temporary(const fs::path& path) {
  return platform::text_of(path.filename()).starts_with(".kernport-") && path.extension() == ".tmp";
}

Result<> WholeFile::open() {
  // It is asked first, since a rename would replace even a file that its owner has made read-only.
  const auto target = platform::examine_target(path_);
  if (!target) return abandon_on(target.error());
  if (*target == platform::Target::stream) {
    const auto opened = platform::open_stream(path_);
    if (!opened) return abandon_on(opened.error());
    descriptor_ = *opened;
    return {};
  }
  KERNPORT_TRY(open_temporary());
  if (*target == platform::Target::file && !options_.owner_only)
    platform::copy_permissions(path_, descriptor_);
  return {};
}

Result<> WholeFile::open_temporary() {
  target_ = platform::follow_links(path_);
  while (true) {
    fs::path candidate = target_.parent_path() / next_temporary_name();
    const auto created = platform::create_new_file(candidate, options_.owner_only);
    if (created) {
      descriptor_ = *created;
      temporary_ = std::move(candidate);
      return {};
    }
    if (created.error() != std::errc::file_exists) return abandon_on(created.error());
  }
}

Result<> WholeFile::write(std::span<const std::byte> bytes) {
  return abandon_on(platform::write_all(descriptor_, bytes));
}

Result<> WholeFile::commit() {
  if (descriptor_ < 0) return abandon_on(std::make_error_code(std::errc::bad_file_descriptor));
  const bool replaces = !temporary_.empty();
  if (replaces && options_.durable) KERNPORT_TRY(abandon_on(platform::flush_to_disk(descriptor_)));
  KERNPORT_TRY(abandon_on(platform::close_file(std::exchange(descriptor_, -1))));
  if (replaces) KERNPORT_TRY(abandon_on(platform::replace_file(temporary_, target_)));
  temporary_.clear();
  return {};
}

Result<> WholeFile::abandon_on(std::error_code error) {
  if (!error) return {};
  discard();
  return fail(Status::io_failed, "cannot write '{}': {}", platform::text_of(path_),
              platform::describe(error));
}

void WholeFile::discard() noexcept {
  if (descriptor_ >= 0) platform::close_file(std::exchange(descriptor_, -1));
  if (std::error_code ignored; !temporary_.empty()) fs::remove(temporary_, ignored);
  temporary_.clear();
}

}  // namespace kernport

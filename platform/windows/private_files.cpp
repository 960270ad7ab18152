// Private files on Windows, judged by their access control lists.
#include "platform/private_files.hpp"

#include <aclapi.h>
#include <fmt/core.h>
#include <sddl.h>

#include <algorithm>
#include <array>
#include <random>
#include <vector>

#include "platform/system.hpp"
#include "platform/windows/win32.hpp"

namespace kernport::platform {
namespace {

namespace fs = std::filesystem;

// An account or a group, such as "S-1-5-18".
using Account = std::string;

constexpr std::string_view everyone = "S-1-1-0";
// The system, administrators, and two names for a file's owner.
constexpr std::array<std::string_view, 4> as_good_as_the_user = {"S-1-5-18", "S-1-5-32-544",
                                                                 "S-1-3-0", "S-1-3-4"};

Account account_of(PSID id) {
  wchar_t* text = nullptr;
  if (id == nullptr || ConvertSidToStringSidW(id, &text) == 0) return Account(everyone);
  const LocalMemory owned(text);
  return narrow(text);
}

// Empty if Windows does not tell.
Account this_user() {
  HANDLE token = nullptr;
  if (OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token) == 0) return {};
  const OwnedHandle owned(token);
  struct {
    TOKEN_USER user;
    std::array<std::byte, SECURITY_MAX_SID_SIZE> room;
  } answer{};
  DWORD size = 0;
  if (GetTokenInformation(token, TokenUser, &answer, sizeof answer, &size) == 0) return {};
  return account_of(answer.user.User.Sid);
}

// Its owner, and all who are allowed to change it. Nobody if that cannot be read.
std::vector<Account> writers_of(HANDLE file) {
  constexpr ACCESS_MASK changing = FILE_WRITE_DATA | FILE_APPEND_DATA | FILE_DELETE_CHILD | DELETE |
                                   WRITE_DAC | WRITE_OWNER | GENERIC_WRITE | GENERIC_ALL;
  PSID owner = nullptr;
  PACL list = nullptr;
  PSECURITY_DESCRIPTOR security = nullptr;
  if (GetSecurityInfo(file, SE_FILE_OBJECT, OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION,
                      &owner, nullptr, &list, nullptr, &security) != ERROR_SUCCESS)
    return {};
  const LocalMemory owned(security);
  if (list == nullptr) return {Account(everyone)};

  std::vector<Account> writers = {account_of(owner)};
  void* entry = nullptr;
  for (DWORD index = 0; index < list->AceCount && GetAce(list, index, &entry) != 0; ++index) {
    auto& allowed = *static_cast<ACCESS_ALLOWED_ACE*>(entry);
    if (allowed.Header.AceType == ACCESS_ALLOWED_ACE_TYPE &&
        (allowed.Header.AceFlags & INHERIT_ONLY_ACE) == 0 && (allowed.Mask & changing) != 0)
      writers.push_back(account_of(&allowed.SidStart));
  }
  return writers;
}

bool is_private(HANDLE file) {
  const Account user = this_user();
  const std::vector<Account> writers = writers_of(file);
  return !writers.empty() && std::all_of(writers.begin(), writers.end(), [&](const Account& each) {
    return each == user ||
           std::count(as_good_as_the_user.begin(), as_good_as_the_user.end(), each) != 0;
  });
}

// It inherits no permissions from its parent, and passes its own on.
std::error_code make_private_directory(const fs::path& directory) {
  const std::wstring rules = widen(fmt::format("D:P(A;OICI;FA;;;SY)(A;OICI;FA;;;{})", this_user()));
  SECURITY_ATTRIBUTES attributes = {sizeof attributes, nullptr, FALSE};
  if (ConvertStringSecurityDescriptorToSecurityDescriptorW(
          rules.c_str(), SDDL_REVISION_1, &attributes.lpSecurityDescriptor, nullptr) == 0)
    return last_error();
  const LocalMemory owned(attributes.lpSecurityDescriptor);
  return CreateDirectoryW(directory.c_str(), &attributes) != 0 ? std::error_code() : last_error();
}

std::error_code make_directories(const fs::path& directory) {
  std::error_code error = make_private_directory(directory);
  if (error.value() == ERROR_PATH_NOT_FOUND && directory.has_relative_path() &&
      !make_directories(directory.parent_path()))
    error = make_private_directory(directory);
  return error.value() == ERROR_ALREADY_EXISTS ? std::error_code() : error;
}

// Null for a link, a directory or a device.
OwnedHandle open_plain_file(const fs::path& path, DWORD access, DWORD disposition) {
  OwnedHandle file = open_shared(path, access, disposition, FILE_FLAG_OPEN_REPARSE_POINT);
  BY_HANDLE_FILE_INFORMATION about{};
  const bool plain = file && GetFileInformationByHandle(file.get(), &about) != 0 &&
                     (about.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) == 0;
  return plain ? std::move(file) : nullptr;
}

}  // namespace

fs::path user_cache_directory() {
  const fs::path caches = path_from(environment("LOCALAPPDATA"));
  return is_absolute(caches) ? caches : fs::path();
}

Result<> ensure_private_directory(const fs::path& directory) {
  const std::string name = text_of(directory);
  if (const std::error_code error = make_directories(directory))
    return failure(fmt::format("cannot create '{}'", name), error);
  if ((GetFileAttributesW(directory.c_str()) & FILE_ATTRIBUTE_DIRECTORY) == 0)
    return Failure(Error{Status::io_failed, fmt::format("'{}' is not a directory", name)});
  if (is_private(open_shared(directory, READ_CONTROL).get())) return {};
  return Failure(Error{Status::bad_input,
                       fmt::format("other users may write '{}', so it is not trusted (name a "
                                   "directory that does not exist yet)",
                                   name)});
}

Result<fs::path> make_temporary_directory() {
  // Many compilers read their arguments in the user's code page. Short names are within it.
  const std::wstring parent =
      text_from([](wchar_t* text, DWORD size) { return GetTempPathW(size, text); });
  const std::wstring shortened = text_from(
      [&](wchar_t* text, DWORD size) { return GetShortPathNameW(parent.c_str(), text, size); });
  for (std::random_device random;;) {
    const fs::path directory =
        fs::path(shortened.empty() ? parent : shortened) / fmt::format("kernport-{:08x}", random());
    const std::error_code error = make_private_directory(directory);
    if (!error) return directory;
    if (error.value() != ERROR_ALREADY_EXISTS)
      return failure(
          fmt::format("cannot make a directory in {} (TMP chooses another)", narrow(parent)),
          error);
  }
}

bool everyone_may_write(const fs::path& path) {
  const std::vector<Account> writers = writers_of(open_shared(path, READ_CONTROL).get());
  return std::count(writers.begin(), writers.end(), everyone) != 0;
}

std::optional<std::string> read_private_file(const fs::path& path, std::size_t max_bytes) {
  const OwnedHandle file = open_plain_file(path, GENERIC_READ, OPEN_EXISTING);
  LARGE_INTEGER size{};
  if (!file || !is_private(file.get()) || GetFileSizeEx(file.get(), &size) == 0)
    return std::nullopt;
  std::string bytes(std::min(static_cast<std::size_t>(size.QuadPart), max_bytes), '\0');
  DWORD count = 0;
  ReadFile(file.get(), bytes.data(), static_cast<DWORD>(bytes.size()), &count, nullptr);
  if (count != bytes.size()) return std::nullopt;
  return bytes;
}

bool append_to_private_file(const fs::path& path, std::string_view bytes) {
  const OwnedHandle file =
      open_plain_file(path, FILE_APPEND_DATA | FILE_READ_ATTRIBUTES, OPEN_ALWAYS);
  DWORD count = 0;
  if (file) WriteFile(file.get(), bytes.data(), static_cast<DWORD>(bytes.size()), &count, nullptr);
  return count == bytes.size();
}

}  // namespace kernport::platform

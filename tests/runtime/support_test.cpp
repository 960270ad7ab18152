// Core's support code, which has no public face: whole files, guards and byte counts.
#ifndef _WIN32
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

#include <csignal>
#include <future>

#include "runtime/fixtures.hpp"
#include "support/abi.hpp"
#include "support/text.hpp"
#include "support/whole_file.hpp"

namespace kernport::test {
namespace {

class WholeFiles : public testing::Test {
 protected:
  WholeFiles() { write_file(old, "old"); }

  static Result<> write(const fs::path& path, std::string_view text) {
    KERNPORT_LET(file, WholeFile::create(path));
    KERNPORT_TRY(file.write(text));
    return file.commit();
  }

  void expect_untouched() const {
    EXPECT_EQ(read_file(old), "old");
    EXPECT_THAT(files_in(directory.path()), testing::ElementsAre(old));
  }

  TemporaryDirectory directory;
  const fs::path old = directory / "old";
};

TEST_F(WholeFiles, AppearOnlyWhenCommitted) {
  WholeFile file = unwrap(WholeFile::create(old));
  ASSERT_OK(file.write("ne"));
  ASSERT_OK(file.write("w"));
  EXPECT_EQ(read_file(old), "old");
  ASSERT_OK(file.commit());
  EXPECT_EQ(read_file(old), "new");
}

TEST_F(WholeFiles, LeaveNoTraceWhenDropped) {
  ASSERT_OK(unwrap(WholeFile::create(old)).write("new"));
  expect_untouched();
}

TEST_F(WholeFiles, NameThePathThatCannotBeWritten) {
  EXPECT_TRUE(failed_with(write(directory / "no/file", ""), Status::io_failed, {"no/file'"}));
  EXPECT_TRUE(failed_with(write(directory.path(), ""), Status::io_failed, {"Is a directory"}));
  expect_untouched();
}

TEST_F(WholeFiles, DoNotReplaceAReadOnlyFile) {
  fs::permissions(old, fs::perms::owner_read);
  if (std::ofstream(old, std::ios::app)) GTEST_SKIP() << "this user may write any file";
  EXPECT_TRUE(failed_with(write(old, "new"), Status::io_failed, {"Permission denied"}));
  expect_untouched();
}

#ifndef _WIN32

TEST_F(WholeFiles, CannotBeCommittedAfterAFailedWrite) {
  WholeFile file = unwrap(WholeFile::create(old));
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit tight = {10, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &tight);
  const Result<> written = file.write(std::string(100, 'x'));
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);

  EXPECT_TRUE(failed_with(written, Status::io_failed, {old.string(), "too large"}));
  EXPECT_FALSE(file.commit());
  expect_untouched();
}

TEST_F(WholeFiles, HaveThePermissionsThatAPlainWriteWouldGive) {
  ASSERT_OK(write(directory / "new", ""));
  EXPECT_EQ(fs::status(directory / "new").permissions(), fs::status(old).permissions());
  fs::permissions(old, fs::perms{0640});
  ASSERT_OK(write(old, ""));
  EXPECT_EQ(fs::status(old).permissions(), fs::perms{0640});
}

TEST_F(WholeFiles, FollowLinksEvenToAMissingFile) {
  for (const std::string target : {"old", "missing"}) {
    const fs::path link = directory / (target + "-link");
    fs::create_symlink(target, link);
    ASSERT_OK(write(link, "new"));
    EXPECT_TRUE(fs::is_symlink(link));
    EXPECT_EQ(read_file(directory / target), "new");
  }
}

TEST_F(WholeFiles, WriteIntoAPipe) {
  const fs::path pipe = directory / "pipe";
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  auto received = std::async(std::launch::async, read_file, pipe);
  ASSERT_OK(write(pipe, "new"));
  EXPECT_EQ(received.get(), "new");
  EXPECT_TRUE(fs::is_fifo(pipe));
}

#endif

TEST(Guard, TurnsExceptionsIntoStatuses) {
  EXPECT_EQ(guard([]() -> Result<> { throw std::bad_alloc(); }), KERNPORT_OUT_OF_MEMORY);
  EXPECT_EQ(guard([]() -> Result<> { throw 1; }), KERNPORT_INTERNAL);
  EXPECT_EQ(guard([]() -> Result<> { throw std::logic_error("oops"); }), KERNPORT_INTERNAL);
  EXPECT_STREQ(reported().message, "internal error: oops");
}

TEST(ByteCounts, AreReadWithTheirUnits) {
  EXPECT_EQ(parse_bytes("512"), 512);
  EXPECT_EQ(parse_bytes("2k"), 2048);
  EXPECT_EQ(parse_bytes("2 MB"), 2'000'000);
  EXPECT_EQ(parse_bytes("1.5GiB"), 1'610'612'736);
  for (const char* text : {"", "G", "-1", "1 X", "1GG", "1e3", "nan", "inf", "99999999T"})
    EXPECT_EQ(parse_bytes(text), std::nullopt) << text;
}

TEST(ByteCounts, AreShortAndInBinaryUnits) {
  EXPECT_EQ(format_bytes(1), "1 byte");
  EXPECT_EQ(format_bytes(1023), "1023 bytes");
  EXPECT_EQ(format_bytes(1536), "1.5 KiB");
  EXPECT_EQ(format_bytes(1000 * mebibyte), "1000 MiB");
  EXPECT_EQ(format_bytes(85'000'000'000), "79.2 GiB");
}

}  // namespace
}  // namespace kernport::test

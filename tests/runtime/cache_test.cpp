// The compile cache within one process: its keys, its limit, its listing, and compiling switched
// off.
#include <future>
#include <latch>

#include "runtime/fixtures.hpp"

namespace kernport::test {
namespace {

using testing::ElementsAre;

class Cache : public OnMock {
 protected:
  ~Cache() override {
    for (const char* name : {"KERNPORT_CACHE_LIMIT", "KERNPORT_COMPILE", "CPATH"})
      set_variable(name, "");
    EXPECT_OK(clear_cache());
  }

  // Whether the compiler had to run.
  bool misses(const Source& source, const std::string& device = "large") {
    const int before = driver.compiles;
    unwrap(open(device).compile(source));
    return driver.compiles != before;
  }
  bool misses(const std::string& text, const std::vector<std::string>& options = {},
              const std::string& device = "large") {
    return misses(Source{text, options}, device);
  }
  bool is_cached(const Source& source) { return misses(source) && !misses(source); }

  static std::vector<std::string> names() {
    std::vector<std::string> all;
    for (const CacheEntry& entry : unwrap(cache_entries())) all.push_back(entry.name);
    return all;
  }

  // The mock's binaries have a little over 100,000 bytes.
  bool misses_named(const std::string& name) { return misses(Source{.text = "1", .name = name}); }
};

TEST_F(Cache, MissesOnAnyChangeOfSourceOptionTargetOrCompiler) {
  EXPECT_TRUE(misses("1", {"-a", "-b"}));
  EXPECT_FALSE(misses("1", {"-a", "-b"}));
  EXPECT_TRUE(misses("2", {"-a", "-b"}));
  EXPECT_TRUE(misses("1", {"-a-b"}));
  EXPECT_TRUE(misses("1", {"-a", "-b"}, "small"));
  driver.compiler_version = "2";
  EXPECT_TRUE(misses("1", {"-a", "-b"}));
}

TEST_F(Cache, MissesOnAnyChangeOfAHeaderInMemory) {
  Source source = {.text = "1\n#include \"a.h\"\n#include <stdint.h>",
                   .headers = {{"a.h", "#include <lib/b.h>"}, {"lib/b.h", "one"}}};
  EXPECT_TRUE(is_cached(source));
  source.headers[1].text = "two";
  EXPECT_TRUE(is_cached(source));
  source.headers[1].name = "lib/c.h";
  EXPECT_TRUE(is_cached(source));
}

TEST_F(Cache, IsNotPutOffByWordsThatIncludeNothing) {
  EXPECT_TRUE(is_cached({"1 // include the important edges\nint embedded, included;", {"-DN=4"}}));
}

TEST_F(Cache, NeverHoldsSourceThatMayReadFiles) {
  int round = 0;
  for (const std::string line :
       {"#  include \"w.h\"", "#include WEIGHTS", "#include </w.h>", "#include <../w.h>",
        "#inc\\\nlude \"w.h\"", "#/**/include \"w.h\"", "%:include \"w.h\"", "#include_next <w.h>",
        "#import \"w.h\"", "#embed \"w.bin\"", "#if __has_include(\"w.h\")",
        "asm(\".incbin w\")"}) {
    const std::string number = std::to_string(++round) + '\n';
    EXPECT_FALSE(is_cached({number + line})) << line;
    EXPECT_FALSE(is_cached({.text = number, .headers = {{"a.h", line}}})) << line;
  }
  for (const std::string& option :
       std::vector<std::string>{"-I.", "-isystem", "-include", "--include-path=.", "@flags",
                                platform::text_of(mock_file())})
    EXPECT_FALSE(is_cached({"1\n#include <w.h>", {option}})) << option;
}

TEST_F(Cache, DoesNotTakeAHeaderOnCpathForTheCompilersOwn) {
  write_file(cache.path() / "w.h", "");
  set_variable("CPATH", cache.path());
  EXPECT_FALSE(is_cached({"1\n#include <w.h>"}));
  EXPECT_TRUE(is_cached({"1\n#include <stdint.h>"}));
}

TEST_F(Cache, ReplacesADamagedEntry) {
  ASSERT_TRUE(misses("1"));
  const fs::path entry = entries_in(cache.path()).at(0);
  const std::string whole = read_file(entry);
  std::string flipped = whole;
  flipped.back() ^= 1;
  for (const std::string& damaged : {flipped, whole.substr(0, 500), std::string()}) {
    write_file(entry, damaged);
    EXPECT_TRUE(misses("1"));
    EXPECT_FALSE(misses("1"));
  }
}

TEST_F(Cache, ReplacesAnEntryThatOthersMayWrite) {
  if (platform::on_windows) GTEST_SKIP() << "fs::permissions cannot let others write on Windows";
  ASSERT_TRUE(misses("1"));
  fs::permissions(entries_in(cache.path()).at(0), fs::perms::all);
  EXPECT_TRUE(misses("1"));
  EXPECT_FALSE(misses("1"));
}

TEST_F(Cache, RecompilesWhatTheDriverRejects) {
  ASSERT_TRUE(misses("1"));
  driver.loads_to_reject = 1;
  EXPECT_TRUE(misses("1"));
}

TEST_F(Cache, AFailedCompileHasItsLogAndLeavesNoEntry) {
  EXPECT_EQ(open("large").compile("x").error().log, "line 1: expected a number");
  EXPECT_THAT(files_in(cache.path()), testing::IsEmpty());
}

TEST_F(Cache, ThreadsCompileSideBySide) {
  const Device device = open("large");
  std::latch both_inside(2);
  driver.while_compiling = [&] { both_inside.arrive_and_wait(); };
  auto other = std::async(std::launch::async, [&] { return device.compile("1"); });
  EXPECT_OK(device.compile("2"));
  EXPECT_OK(other.get());
}

TEST_F(Cache, ListsItsEntriesFromTheLastUsed) {
  for (const char* name : {"a", "b", "c", "b"}) misses_named(name);
  EXPECT_THAT(names(), ElementsAre("b", "c", "a"));
  const CacheEntry entry = unwrap(cache_entries()).at(0);
  EXPECT_EQ(entry.backend, "mock");
  EXPECT_EQ(entry.architecture, "mock1");
  EXPECT_EQ(entry.bytes, fs::file_size(cache.path() / (entry.key + ".kernel")));
  EXPECT_NEAR(entry.last_used, std::time(nullptr), 3600);
  EXPECT_EQ(unwrap(cache_info()).directory, cache.path());
}

TEST_F(Cache, DropsWhatWasUsedLongestAgoAtItsLimit) {
  set_variable("KERNPORT_CACHE_LIMIT", "350KB");
  for (const char* name : {"a", "b", "c", "a", "d"}) misses_named(name);
  EXPECT_THAT(names(), ElementsAre("d", "a", "c"));
  set_variable("KERNPORT_CACHE_LIMIT", "101KB");
  misses_named("e");
  EXPECT_THAT(names(), ElementsAre("e"));
}

TEST_F(Cache, KeepsItsLimitWhenItsLedgerIsLostOrDamaged) {
  set_variable("KERNPORT_CACHE_LIMIT", "250KB");
  const fs::path ledger = cache.path() / ".kernport-ledger";
  for (const char* name : {"a", "b"}) misses_named(name);
  ASSERT_TRUE(fs::remove(ledger));
  misses_named("c");
  EXPECT_THAT(names(), ElementsAre("c", "b"));
  fs::resize_file(ledger, 3);
  misses_named("d");
  EXPECT_THAT(names(), ElementsAre("d", "c"));
}

TEST_F(Cache, HoldsInMemoryWhatIsLargerThanItsLimit) {
  set_variable("KERNPORT_CACHE_LIMIT", "0");
  EXPECT_TRUE(is_cached({"1"}));
  EXPECT_THAT(names(), testing::IsEmpty());
  ASSERT_OK(clear_cache());
  EXPECT_TRUE(misses("1"));
}

TEST_F(Cache, NamesALimitThatIsNoSize) {
  set_variable("KERNPORT_CACHE_LIMIT", "plenty");
  EXPECT_TRUE(failed_with(cache_info(), Status::bad_input, {"KERNPORT_CACHE_LIMIT", "'plenty'"}));
}

TEST_F(Cache, ClearsOnlyItsOwnFiles) {
  misses("1");
  const fs::path theirs = cache.path() / "notes.kernel";
  const fs::path being_written = cache.path() / ".kernport-1-0.tmp";
  const fs::path abandoned = cache.path() / ".kernport-2-0.tmp";
  for (const fs::path& path : {theirs, being_written, abandoned}) write_file(path, "text");
  fs::last_write_time(abandoned, fs::last_write_time(abandoned) - std::chrono::hours(2));
  ASSERT_OK(clear_cache());
  EXPECT_THAT(files_in(cache.path()), testing::UnorderedElementsAre(theirs, being_written));
}

TEST_F(Cache, StillServesWithCompilingSwitchedOff) {
  const Device device = open("large");
  const Binary binary = unwrap(unwrap(device.compiler()).compile({"1"}));
  for (const char* off : {"0", "OFF"}) {
    set_variable("KERNPORT_COMPILE", off);
    EXPECT_OK(device.compile("1"));
    EXPECT_OK(device.load(binary));
    EXPECT_TRUE(failed_with(device.compile("2", {}, "two.c"), Status::unsupported,
                            {"two.c", "switched off", "not in the cache"}));
  }
  set_variable("KERNPORT_COMPILE", "maybe");
  EXPECT_TRUE(failed_with(device.compile("2"), Status::bad_input, {"KERNPORT_COMPILE", "'maybe'"}));
  EXPECT_EQ(driver.compiles, 1);
}

}  // namespace
}  // namespace kernport::test

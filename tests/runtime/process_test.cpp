// What depends on the process: finding plugins, the environment, sharing a cache, fork and exit.
#include <unistd.h>

#include <future>
#include <regex>

#include "runtime/installed.hpp"

namespace kernport::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::StartsWith;

using Discovery = Installed;

TEST_F(Discovery, FindsAFileDroppedBesideAMovedLibrary) {
  EXPECT_THAT(output("list"), Not(HasSubstr("stranger")));
  const fs::path file = put_mock(plugins, "stranger");
  EXPECT_THAT(output("list"), HasSubstr("stranger: works, from " + file.string()));
}

TEST_F(Discovery, SearchesThePathFirstAndInOrder) {
  put_mock(plugins, "mock");
  put_mock(root / "b", "mock");
  const fs::path first = put_mock(root / "a", "mock");
  const std::string path = "/missing::" + (root / "a").string() + ":" + (root / "b").string();
  EXPECT_THAT(output("list", {"KERNPORT_PLUGIN_PATH=" + path}), HasSubstr(first.string()));
}

TEST_F(Discovery, NeverLooksInTheCurrentDirectory) {
  put_mock(root, "aborting");
  const sdk::Exit exit = probe("list", {"KERNPORT_PLUGIN_PATH=:.:"});
  EXPECT_EQ(exit.code, 0);
  EXPECT_THAT(exit.output, HasSubstr("'.' is ignored: it is not absolute"));
}

TEST_F(Discovery, DoesNotLoadWhatEveryoneMayWrite) {
  const fs::path file = put_mock(plugins, "aborting");
  for (const fs::path& path : {file, plugins}) {
    fs::permissions(path, fs::perms::others_write, fs::perm_options::add);
    EXPECT_THAT(output("list"), HasSubstr("aborting: everyone may write '" + path.string()));
    fs::permissions(path, fs::perms::others_write, fs::perm_options::remove);
  }
}

TEST_F(Discovery, JudgesALinkByWhereItLeads) {
  fs::create_symlink(put_mock(root / "open", "aborting"), plugins / "kernport-aborting.so");
  fs::permissions(root / "open", fs::perms::all);
  EXPECT_THAT(output("list"), HasSubstr("aborting: everyone may write"));
}

TEST_F(Discovery, AnUntrustedFileHidesNoTrustedOne) {
  put_mock(root / "open", "mock");
  fs::permissions(root / "open", fs::perms::all);
  const fs::path trusted = put_mock(plugins, "mock");
  EXPECT_THAT(output("list", {"KERNPORT_PLUGIN_PATH=" + (root / "open").string()}),
              HasSubstr("mock: works, from " + trusted.string()));
}

TEST_F(Discovery, SkipsEachBadFileWithItsReason) {
  for (const char* name : {"mock", "longer", "shorter", "newer", "declining", "driverless"})
    put_mock(plugins, name);
  fs::resize_file(put_mock(plugins, "cut"), 8192);
  fs::copy_file(built("mock/no-entry.so"), plugins / "kernport-other.so");
  write_file(plugins / "kernport-text.so", std::string(200, 'x'));
  fs::create_symlink("missing", plugins / "kernport-dangling.so");

  const std::string listed = output("list");
  for (const char* line :
       {"mock: works", "longer: works", "shorter: the plugin lacks the function event_query",
        "newer: the plugin has ABI 2.0", "declining: the plugin declines",
        "driverless: libmock.so is missing", "cut: the library is truncated",
        "other: the library does not export kernport_plugin_entry",
        "text: the file is not a shared library", "dangling: the file cannot be read"})
    EXPECT_THAT(listed, HasSubstr(line));
  EXPECT_EQ(output("open"), "opened longer, Mock Large\n");
}

TEST_F(Discovery, PassesOnTheLoadersReason) {
  std::string bytes = read_file(mock_file());
  bytes.replace(bytes.find("libstdc++.so"), 9, "libabsent");
  write_file(plugins / "kernport-needy.so", bytes);
  EXPECT_THAT(output("list"), ContainsRegex("needy: the library cannot be loaded: .*libabsent"));
}

using Selection = Installed;

TEST_F(Selection, TakesTheHighestPriorityThenTheMostMemory) {
  put_mock(plugins, "a");
  put_mock(plugins, "favoured");
  put_mock(plugins, "z");
  EXPECT_EQ(output("open"), "opened favoured, Mock Large\n");
  EXPECT_EQ(output("open", {"KERNPORT_DEVICE=0"}), "opened favoured, Mock Small 4090\n");
}

TEST_F(Selection, LoadsOnlyTheNamedBackendInAnyCase) {
  put_mock(plugins, "mock");
  put_mock(plugins, "aborting");
  EXPECT_EQ(output("open", {"KERNPORT_BACKEND=MoCk"}), "opened mock, Mock Large\n");
  EXPECT_LT(probe("open").code, 0);
}

TEST_F(Selection, DoesNotFallBackFromANamedBackend) {
  put_mock(plugins, "mock");
  put_mock(plugins, "driverless");
  EXPECT_EQ(output("open", {"KERNPORT_BACKEND=driverless"}),
            "error: backend 'driverless' cannot be used: libmock.so is missing\n");
}

TEST_F(Selection, ListsTheBackendsForAnUnknownOne) {
  put_mock(plugins, "mock");
  put_mock(plugins, "aborting");
  EXPECT_THAT(output("open", {"KERNPORT_BACKEND=mok"}),
              AllOf(StartsWith("error: unknown backend 'mok'"), ContainsRegex("aborting.*mock")));
}

TEST_F(Selection, OpensACompilerWithNoDriver) {
  put_mock(plugins, "driverless");
  EXPECT_EQ(output("open-compiler", {"KERNPORT_BACKEND=driverless"}), "compiler for next-year\n");
}

class WithMock : public Installed {
 protected:
  WithMock() { put_mock(plugins, "mock"); }

  static std::string compiled(int times) {
    return "result 8\nresult 8\ncompiles " + std::to_string(times) + "\n";
  }
};

using SharedCache = WithMock;

TEST_F(SharedCache, ServesTheNextProcess) {
  EXPECT_EQ(output("run-twice"), compiled(1));
  EXPECT_EQ(output("run-twice"), compiled(0));
}

TEST_F(SharedCache, ThirtyTwoProcessesAgreeOnAColdOne) {
  std::vector<std::future<std::string>> outputs(32);
  for (auto& each : outputs)
    each = std::async(std::launch::async, [&] { return output("run-twice"); });
  for (auto& each : outputs) EXPECT_THAT(each.get(), testing::AnyOf(compiled(0), compiled(1)));
  EXPECT_EQ(entries_in(cache).size(), 1);
}

TEST_F(SharedCache, StaysWithinItsLimitUnderManyProcesses) {
  const auto fill = [&] { return output("fill-cache", {"KERNPORT_CACHE_LIMIT=1MB"}); };
  std::vector<std::future<std::string>> outputs(8);
  for (auto& each : outputs) each = std::async(std::launch::async, fill);
  for (auto& each : outputs) EXPECT_EQ(each.get(), "");
  EXPECT_THAT(entries_in(cache).size(), AllOf(testing::Gt(0), testing::Le(9)));
}

TEST_F(SharedCache, TheProgramOverridesTheEnvironmentOnCompiling) {
  EXPECT_THAT(output("forbid-then-allow", {"KERNPORT_COMPILE=on"}), HasSubstr("switched off"));
  EXPECT_THAT(output("forbid-then-allow", {"KERNPORT_COMPILE=off", "KERNPORT_CACHE_DIR=other"}),
              HasSubstr(compiled(1)));
}

TEST_F(SharedCache, IsInMemoryIfItsDirectoryIsReadOnly) {
  if (geteuid() == 0) GTEST_SKIP() << "root may write any directory";
  fs::create_directory(cache);
  fs::permissions(cache, fs::perms::owner_read | fs::perms::owner_exec);
  EXPECT_THAT(output("run-twice"), AllOf(HasSubstr("in memory only"), HasSubstr(compiled(1))));
}

TEST_F(SharedCache, AKilledCompileBlocksNobody) {
  EXPECT_LT(probe("die-compiling").code, 0);
  EXPECT_EQ(output("run-twice"), compiled(1));
}

TEST_F(SharedCache, IsPrivateAndInTheUsersCacheDirectory) {
  output("run-twice", {"KERNPORT_CACHE_DIR=", "HOME=" + root.string()});
  EXPECT_EQ(fs::status(root / ".cache/kernport").permissions(), fs::perms::owner_all);
  output("run-twice", {"KERNPORT_CACHE_DIR=", "XDG_CACHE_HOME=" + (root / "xdg").string()});
  EXPECT_EQ(entries_in(root / "xdg/kernport").size(), 1);
}

TEST_F(SharedCache, IsInMemoryWithoutAUsableHome) {
  write_file(root / "file", "");
  for (const std::string& home : {std::string(), (root / "file").string()})
    EXPECT_EQ(output("run-twice", {"KERNPORT_CACHE_DIR=", "HOME=" + home}), compiled(1));
}

TEST_F(SharedCache, IsNotTrustedIfOthersMayWriteIt) {
  output("run-twice");
  for (const fs::perms others : {fs::perms::group_write, fs::perms::others_write}) {
    fs::permissions(cache, fs::perms::owner_all | others);
    EXPECT_THAT(output("run-twice"), AllOf(HasSubstr("not trusted"), HasSubstr(compiled(1))));
  }
}

using Process = WithMock;

TEST_F(Process, LoadingTheLibraryStartsNothing) {
  EXPECT_THAT(output("look-at-self"), AllOf(StartsWith("threads 1\n"), HasSubstr("libkernport"),
                                            Not(HasSubstr("kernport-mock"))));
}

TEST_F(Process, HandlesMayOutliveMain) {
  const sdk::Exit exit = probe("outlive-main");
  EXPECT_EQ(exit.code, 0);
  EXPECT_EQ(exit.output, "error: backend 'mock' cannot be used: the process is exiting\n");
}

TEST_F(Process, UseAfterForkIsANamedErrorAndSparesTheParent) {
  EXPECT_THAT(output("use-after-fork"),
              testing::MatchesRegex("(error: [^\n]* started before a fork[^\n]*\n){2}"
                                    "child's status 0\nresult 8\n"));
}

TEST_F(Process, AChildMayOpenWhatItsParentHasNot) { EXPECT_EQ(output("fork-first"), compiled(1)); }

TEST_F(Process, ALaunchAllocatesNothing) {
  EXPECT_EQ(output("count-allocations"), "allocations 0\n");
}

TEST_F(Process, LogsAsMuchAsItIsAskedTo) {
  EXPECT_THAT(output("open", {"KERNPORT_LOG=INFO"}),
              AllOf(HasSubstr("kernport: info: opened Mock Large"), Not(HasSubstr("debug"))));
  EXPECT_THAT(output("open", {"KERNPORT_LOG=debug"}), HasSubstr("kernport: debug: loading"));
}

using EmulatedReplays = Installed;

TEST_F(EmulatedReplays, AllocateNothing) {
  put_mock(plugins, "mock");
  EXPECT_EQ(output("count-replay-allocations", {"KERNPORT_BACKEND=mock"}), "allocations 0\n");
}

class Library : public Installed {
 protected:
  // The first group of each match in what one of binutils says about libkernport.
  static std::vector<std::string> ask(const std::string& tool, const std::string& option,
                                      const std::string& pattern) {
    const std::string said =
        unwrap(sdk::run_process({"/usr/bin/env", tool, option, library()})).output;
    const std::regex regex(pattern);
    return {std::sregex_token_iterator(said.begin(), said.end(), regex, 1), {}};
  }

  void SetUp() override {
    if (sdk::find_programs("nm").empty()) GTEST_SKIP() << "binutils is not installed";
  }
};

TEST_F(Library, ExportsOnlyItsCFunctions) {
  const auto symbols = ask("nm", "--dynamic", "[0-9a-f]{8} \\w (\\S+)");
  EXPECT_THAT(symbols, testing::Contains("kernport_queue_launch"));
  EXPECT_THAT(symbols, testing::Each(StartsWith("kernport_")));
}

TEST_F(Library, LinksNoVendorsLibrary) {
  const auto needed = ask("objdump", "--private-headers", "NEEDED +(\\S+)");
  EXPECT_THAT(needed, testing::Contains(StartsWith("libc.")));
  EXPECT_THAT(needed,
              testing::Each(ContainsRegex(
                  "^(ld-linux|lib(c|m|dl|pthread|gcc_s|stdc\\+\\+|png16|z|[a-z]+san)\\.)")));
}

}  // namespace
}  // namespace kernport::test

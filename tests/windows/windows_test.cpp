// What only Windows can get wrong: command lines, the search for DLLs, UTF-16, and DLLs as modules.
#include <kernport/sdk/files.hpp>
#include <kernport/sdk/library.hpp>
#include <thread>

#include "runtime/fixtures.hpp"
#include "support/whole_file.hpp"

namespace kernport::test {
namespace {

using platform::path_from;
using platform::text_of;

class OnWindows : public testing::Test {
 protected:
  OnWindows() { fs::create_directory(awkward); }
  ~OnWindows() override { fs::current_path(started_in); }

  const fs::path started_in = fs::current_path();
  TemporaryDirectory temporary;
  const fs::path awkward = temporary / path_from("ρ 热 🔥 & %PATH%");
};

using Programs = OnWindows;

TEST_F(Programs, GetEachArgumentAsItWasGiven) {
  std::vector<std::string> command = {text_of(awkward / "echo.exe")};
  fs::copy_file(built("echo_arguments.exe"), awkward / "echo.exe");
  std::string expected;
  for (const std::string word :
       {"", "a b", "\"", "a\\", "a b\\\\", "\\\"x\\\\\"", "\\\\host\\share", "& del *",
        "%PATH% ^ | >", "two\nlines\t", "ρ热🔥"}) {
    command.push_back(word);
    expected += "[" + word + "]";
  }
  const sdk::Exit exit = unwrap(sdk::run_process(command));
  EXPECT_EQ(exit.output, expected);
  EXPECT_EQ(exit.code, 11);
}

TEST_F(Programs, AreNeverScriptsForTheShell) {
  write_file(awkward / "cc.bat", "@echo ran");
  EXPECT_THAT(sdk::find_programs(text_of(awkward / "cc.bat")), testing::IsEmpty());
  for (const char* name : {"cc.bat", "cc.BAT. "})
    EXPECT_TRUE(failed_with(sdk::run_process({text_of(awkward / name)}), Status::bad_input,
                            {"not an .exe"}));
}

TEST_F(Programs, AreFoundAlongPathButNotInTheCurrentDirectory) {
  const fs::path usual = path_from(sdk::environment("PATH"));
  for (const fs::path& directory : {awkward, temporary.path()})
    write_file(directory / "cc.exe", "");
  fs::current_path(temporary.path());
  set_variable("PATH", path_from(".;;C:\\missing;\"" + text_of(awkward) + "\""));
  EXPECT_THAT(sdk::find_programs("cc"), testing::ElementsAre(awkward / "cc.exe"));
  set_variable("PATH", usual);
}

using Libraries = OnWindows;

TEST_F(Libraries, AreNotLookedForInTheCurrentDirectory) {
  fs::copy_file(built("mock/no-entry.dll"), awkward / "planted.dll");
  fs::current_path(awkward);
  EXPECT_TRUE(failed_with(sdk::Library::open("planted.dll"), Status::not_found, {"planted.dll"}));
  const std::string whole = text_of(awkward / "planted.dll");
  EXPECT_EQ(unwrap(sdk::Library::open(whole)).location(), whole);
}

TEST_F(Libraries, DoNotFindWhatTheyNeedInTheCurrentDirectory) {
  std::string bytes = read_file(mock_file());
  bytes.replace(bytes.find("msvcrt.dll"), 6, "needed");
  write_file(awkward / "needy.dll", bytes);
  const fs::path needed = path_from(sdk::environment("SystemRoot")) / "system32/msvcrt.dll";
  fs::copy_file(needed, temporary / "needed.dll");
  fs::current_path(temporary.path());
  EXPECT_TRUE(failed_with(sdk::Library::open(text_of(awkward / "needy.dll")), Status::not_found,
                          {"a DLL that it needs was not found"}));
}

using Outputs = OnWindows;

TEST_F(Outputs, KeepEveryByteUnderAnyName) {
  const std::string bytes("\n\r\n\x1a\0", 5);
  WholeFile file = unwrap(WholeFile::create(awkward / path_from("温度.npy")));
  ASSERT_OK(file.write(bytes));
  ASSERT_OK(file.commit());
  EXPECT_EQ(read_file(awkward / L"\u6e29\u5ea6.npy"), bytes);
}

TEST_F(Outputs, LeaveAFileThatAnotherProgramHoldsOpen) {
  write_file(awkward / "held", "old");
  const std::ifstream holder(awkward / "held");
  WholeFile file = unwrap(WholeFile::create(awkward / "held"));
  EXPECT_TRUE(failed_with(file.commit(), Status::io_failed, {text_of(awkward / "held")}));
  EXPECT_EQ(read_file(awkward / "held"), "old");
  EXPECT_EQ(files_in(awkward).size(), 1);
}

TEST_F(Outputs, MayBeDevices) {
  WholeFile file = unwrap(WholeFile::create("NUL"));
  EXPECT_TRUE(file.temporary().empty());
  ASSERT_OK(file.write("gone"));
  EXPECT_OK(file.commit());
}

TEST(Threads, EndCleanlyAfterAnError) {
  std::thread([] {
    EXPECT_TRUE(failed_with(Device::open({"no such"}), Status::not_found, {"'no such'"}));
  }).join();
}

class CpuModules : public testing::Test {
 protected:
  const Device device = unwrap(Device::open({"cpu"}));
};

TEST_F(CpuModules, OfferFunctionsButNotVariablesAsKernels) {
  const Module module = unwrap(device.compile("int variable = 1; void function(void) {}"));
  EXPECT_OK(module.kernel("function"));
  EXPECT_FALSE(module.kernel("variable"));
  EXPECT_FALSE(module.kernel("memcpy"));
}

TEST_F(CpuModules, AreRefusedUnlessTheyAreWholeDlls) {
  const std::string library = read_file(built("mock/no-entry.dll"));
  EXPECT_OK(device.load(library));
  for (const std::size_t size : {2, 200, 2000})
    EXPECT_TRUE(
        failed_with(device.load(library.substr(0, size)), Status::bad_input, {"truncated"}));
  for (const std::string& other : {std::string("\177ELF"), read_file(built("echo_arguments.exe"))})
    EXPECT_TRUE(failed_with(device.load(other), Status::bad_input, {"not a DLL"}));
}

TEST_F(CpuModules, AreRefusedIfTheyNeedInstructionsThatAreMissing) {
  // No processor has both.
  const Result<Module> module = device.compile("void function(void) {}", {"-mxop", "-mavx512f"});
  EXPECT_TRUE(failed_with(module, Status::unsupported, {"this processor lacks"}));
}

}  // namespace
}  // namespace kernport::test

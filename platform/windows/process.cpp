// Processes and threads on Windows.
#include "platform/process.hpp"

#include <array>

#include "platform/per_thread.hpp"
#include "platform/system.hpp"
#include "platform/windows/win32.hpp"

namespace kernport::platform {
namespace {

namespace fs = std::filesystem;

// Windows would hand a .bat or a .cmd to its shell, which reads arguments by other rules.
bool is_executable(const fs::path& file) {
  return CompareStringOrdinal(file.extension().c_str(), -1, L".exe", -1, TRUE) == CSTR_EQUAL;
}

// A program splits its own command line. Backslashes are special there only before a quote. Every
// word is quoted, since MinGW's programs expand wildcards in those that are not.
std::wstring command_line(const std::vector<std::string>& words) {
  std::string line;
  for (const std::string& word : words) {
    line += line.empty() ? "\"" : " \"";
    std::size_t backslashes = 0;
    for (const char letter : word) {
      if (letter == '"') line.append(backslashes + 1, '\\');
      backslashes = letter == '\\' ? backslashes + 1 : 0;
      line += letter;
    }
    line.append(backslashes, '\\') += '"';
  }
  return widen(line);
}

// The child inherits these two handles and no other. Otherwise it would also hold the pipes of
// other threads' children, and their readers would wait for it.
Result<OwnedHandle> start(const std::vector<std::string>& command, HANDLE input, HANDLE output) {
  std::array inherited = {input, output};
  for (HANDLE each : inherited)
    SetHandleInformation(each, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);

  SIZE_T size = 0;
  InitializeProcThreadAttributeList(nullptr, 1, 0, &size);
  std::vector<std::byte> storage(size);
  auto* const attributes = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(storage.data());
  STARTUPINFOEXW startup = {.StartupInfo = {.cb = sizeof startup,
                                            .dwFlags = STARTF_USESTDHANDLES,
                                            .hStdInput = input,
                                            .hStdOutput = output,
                                            .hStdError = output},
                            .lpAttributeList = attributes};
  const std::wstring program = widen(command[0]);
  std::wstring line = command_line(command);
  PROCESS_INFORMATION child{};

  InitializeProcThreadAttributeList(attributes, 1, 0, &size);
  const bool started =
      UpdateProcThreadAttribute(attributes, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, inherited.data(),
                                sizeof inherited, nullptr, nullptr) != 0 &&
      CreateProcessW(program.c_str(), line.data(), nullptr, nullptr, TRUE,
                     CREATE_NO_WINDOW | EXTENDED_STARTUPINFO_PRESENT, nullptr, nullptr,
                     &startup.StartupInfo, &child) != 0;
  const std::error_code error = last_error();
  DeleteProcThreadAttributeList(attributes);
  if (!started) return failure("cannot run " + command[0], error);
  CloseHandle(child.hThread);
  return OwnedHandle(child.hProcess);
}

std::string read_to_end(HANDLE pipe) {
  std::string text;
  std::array<char, 4096> block;
  for (DWORD size = 0; ReadFile(pipe, block.data(), DWORD{block.size()}, &size, nullptr) != 0;)
    text.append(block.data(), size);
  return text;
}

}  // namespace

std::int64_t process_id() { return GetCurrentProcessId(); }

bool call_after_fork(void (* /*handler*/)()) { return false; }

bool threads_were_ended() {
  // Windows documents this function, but no header declares it.
  static auto* const ask = reinterpret_cast<BOOLEAN(NTAPI*)()>(reinterpret_cast<void*>(
      GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "RtlDllShutdownInProgress")));
  return ask() != 0;
}

ThreadSlot::ThreadSlot(void (*release)(void*)) : index_(FlsAlloc(release)) {}

void* ThreadSlot::get() const { return FlsGetValue(index_); }

void ThreadSlot::set(void* value) const { FlsSetValue(index_, value); }

fs::path program_at(const fs::path& path) {
  const fs::path file = is_executable(path) ? path : fs::path(path.native() + L".exe");
  std::error_code ignored;
  return fs::is_regular_file(file, ignored) ? file : fs::path();
}

Result<Exit> run_program(const std::vector<std::string>& command) {
  if (!is_executable(path_from(command[0])))
    return Failure(Error{Status::bad_input, "cannot run " + command[0] + ": it is not an .exe"});
  const OwnedHandle nothing = open_shared(L"NUL", GENERIC_READ, OPEN_EXISTING, 0);
  std::array<HANDLE, 2> ends{};
  if (!nothing || CreatePipe(&ends[0], &ends[1], nullptr, 0) == 0) {
    const std::error_code error = last_error();
    return failure("cannot run " + command[0], error);
  }
  const OwnedHandle read_end(ends[0]);
  OwnedHandle write_end(ends[1]);
  KERNPORT_LET(child, start(command, nothing.get(), write_end.get()));
  write_end.reset();

  std::string output = read_to_end(read_end.get());
  DWORD code = 0;
  WaitForSingleObject(child.get(), INFINITE);
  GetExitCodeProcess(child.get(), &code);
  return Exit{static_cast<int>(code),
              std::move(output)};  // an exception's code has its top bit set
}

}  // namespace kernport::platform

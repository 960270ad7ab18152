// A C compiler for programs under Wine: it runs the host's MinGW, with the paths translated.
#include <fstream>
#include <iostream>

#include "platform/process.hpp"
#include "platform/system.hpp"
#include "platform/terminal.hpp"
#include "platform/windows/win32.hpp"

namespace {

using namespace kernport::platform;

template <class Function>
Function* of_wine(const wchar_t* library, const char* name) {
  return reinterpret_cast<Function*>(
      reinterpret_cast<void*>(GetProcAddress(GetModuleHandleW(library), name)));
}

std::string on_the_host(const std::string& word) {
  if (!path_from(word).is_absolute()) return word;
  return of_wine<char*(const wchar_t*)>(L"kernel32",
                                        "wine_get_unix_file_name")(widen(word).c_str());
}

}  // namespace

int main(int count, char** words) {
  // The host's programs cannot write to a pipe of Wine's.
  const std::filesystem::path log =
      std::filesystem::temp_directory_path() / ("host-cc-" + std::to_string(process_id()));
  std::vector<std::string> command = {"/bin/sh", "-c", R"(exec "$@" >"$0" 2>&1)",
                                      on_the_host(text_of(log)), HOST_COMPILER};
  for (const std::string& word : program_arguments(count, words))
    command.push_back(on_the_host(word));

  std::vector<const char*> pointers;
  for (const std::string& word : command) pointers.push_back(word.c_str());
  pointers.push_back(nullptr);
  const int status =
      of_wine<int(const char* const*, int)>(L"ntdll", "__wine_unix_spawnvp")(pointers.data(), TRUE);
  std::cout << std::ifstream(log).rdbuf();
  std::filesystem::remove(log);
  return status;
}

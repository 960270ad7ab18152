// Changes this process's environment. This header links nothing.
#pragma once

#include <cstdlib>
#include <filesystem>

namespace kernport::test {

// The value is a path since that converts to the system's kind of text. An empty one unsets it.
inline void set_variable(const char* name, const std::filesystem::path& value) {
#ifdef _WIN32
  _wputenv_s(std::filesystem::path(name).c_str(), value.c_str());
#else
  value.empty() ? unsetenv(name) : setenv(name, value.c_str(), 1);
#endif
}

}  // namespace kernport::test

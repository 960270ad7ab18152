// Prints each argument in brackets, as Windows splits them, and exits with their number.
#include "platform/system.hpp"
#include "platform/terminal.hpp"

int main(int count, char** words) {
  using namespace kernport::platform;
  prepare_standard_streams();
  const std::vector<std::string> arguments = program_arguments(count, words);
  for (const std::string& argument : arguments) write_text(stdout, "[" + argument + "]");
  return static_cast<int>(arguments.size());
}

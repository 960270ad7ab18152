// What a command needs of its surroundings: its arguments, its terminal and its signals.
#pragma once

#include <functional>
#include <kernport/result.hpp>
#include <string>
#include <vector>

namespace kernport::platform {

// In UTF-8, and without the program's own name. Takes the parameters of main.
std::vector<std::string> program_arguments(int count, char** words);

// Of the terminal on standard error, or 0 if that is no terminal on which a line can be redrawn.
int terminal_width();

// Bytes then pass unchanged, and a closed stream, a closed pipe or a limit on file sizes gives an
// error that can be reported.
void prepare_standard_streams();

// Puts off a first Ctrl-C or request to end until `work` has returned, or if calls overlap, until
// all have. A second ends the process at once. If `work` fails, the signal is put off until
// `end_if_interrupted`, so that the failure can be reported.
Result<> without_interruption(const std::function<Result<>()>& work);
// Whether one has been put off.
bool is_interrupted();
// Ends the process as that signal would have.
void end_if_interrupted();

}  // namespace kernport::platform

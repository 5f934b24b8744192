#pragma once

#include <span>

#include "pathground/core/error.h"
#include "pathground/core/frame.h"
#include "pathground/core/parallel.h"
#include "pathground/options.h"

/// Data goes to stdout, and all else to stderr. Nothing that a user named can act on the terminal.
namespace pathground::cli {

/// One line of data.
void print(const std::string& line);
/// One line of summary, warning or error.
void say(const std::string& line);

/// Prints at most a screenful of `line(i)`, and then how many more there are.
void print_some(size_t count, const std::function<std::string(size_t)>& line);

/// Draws a bar on work that takes a while, if stderr is a terminal. Empty if it is not, or if `quiet`.
Progress progress_bar(bool quiet);

/// One line for each code, with its count and its worst case, and a few more cases if there is room.
void say_warnings(std::span<const Warning> warnings, const Frame& frame);

/// A line for each damaged section of a restore file that a command could do without.
void say_damaged(std::span<const std::string> sections);

/// "1 road", "7,158 roads".
std::string counted(uint64_t count, std::string_view noun);
std::string with_commas(uint64_t number);

}  // namespace pathground::cli

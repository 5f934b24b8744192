#pragma once

#include <functional>

#include <CLI/App.hpp>

namespace pathground::cli {

enum ExitCode : int { done = 0, check_failed = 1, error = 2 };

/// What runs once the command line has been parsed.
using Action = std::function<ExitCode()>;

/// Each describes its command on `command`, and returns what it does.
Action define_conform(CLI::App& command);
Action define_bake(CLI::App& command);
Action define_resample(CLI::App& command);
Action define_restore(CLI::App& command);
Action define_status(CLI::App& command);
Action define_verify(CLI::App& command);
Action define_sample(CLI::App& command);
Action define_preview(CLI::App& command);
Action define_config(CLI::App& command);

/// Defines all the commands, and sets `chosen` to the action of the one that is parsed.
void define_program(CLI::App& program, Action& chosen);

}  // namespace pathground::cli

#pragma once

#include "conform.h"
#include "pathground/core/json.h"

/// A project file is a command line of `conform`, as JSON. Its keys are read off that command's flags.
namespace pathground::cli {

/// Sets the flags as the same command line would. Paths stay as they are written.
void read_project(const Json& project, ConformFlags& flags);

/// The project that repeats a command line which has been parsed, and baked. Its paths start from `folder`.
std::string project_text(const CLI::App& command, const BakeResult& result, const Path& folder);

std::string project_schema();

}  // namespace pathground::cli

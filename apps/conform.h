#pragma once

#include "flags.h"
#include "pathground/bake/bake.h"

/// What `conform` and `bake` share.
namespace pathground::cli {

struct ConformFlags {
    BakeRequest request;
    SettingsFlags settings;
    RoadFlags roads;
    RunFlags run;
    bool strict = false;
};

/// The arguments and flags that a project file may also hold.
void add_conform_flags(CLI::App& command, ConformFlags& flags);

BakeRequest request_of(const ConformFlags& flags);

/// Prints the summary and the warnings, and returns the exit status that they call for.
ExitCode conclude(const ConformFlags& flags, const BakeResult& result);

}  // namespace pathground::cli

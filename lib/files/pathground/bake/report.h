#pragma once

#include "pathground/bake/request.h"
#include "pathground/bake/status.h"
#include "pathground/bake/verify.h"

/// Results as JSON, for pipelines. Places are in the user's coordinates.
namespace pathground {

std::string report_text(const BakeResult& result);
std::string report_text(const Status& status);
std::string report_text(const Verdict& verdict);

/// Writes a report whole or not at all, and never over one of `inputs` or over a bake.
void write_report(const Path& path, const std::string& text, const std::vector<Path>& inputs);

}  // namespace pathground

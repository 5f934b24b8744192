#pragma once

#include "pathground/bake/bake.h"

/// Results as JSON, for pipelines. Places are in the user's coordinates.
namespace pathground {

std::string report_text(const BakeResult& result);
std::string report_text(const Status& status);
std::string report_text(const Verification& verification);

/// Whether a file that starts so is one of those.
bool is_start_of_report(std::string_view text);

/// Writes a report whole or not at all, and never over one of `inputs` or over a bake.
void write_report(const Path& path, const std::string& text, const std::vector<Path>& inputs, bool overwrite);

/// Whether two reports of a bake say the same, but for their `changed_tiles`.
bool same_report(const Path& a, const Path& b);

}  // namespace pathground

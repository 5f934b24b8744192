#pragma once

#include "pathground/history/restore_file.h"

namespace pathground {

/// Reads a restore file of release 1.0.0, which has one checksum for all of it. Returns where its footprints
/// lie; they and the imprints are encoded as they are today.
Extent read_format_1(const ByteSource& source, History& history, std::vector<Extent>& imprints);

}  // namespace pathground

#pragma once

#include "pathground/bake/job.h"
#include "pathground/structure/holes.h"
#include "pathground/system/transaction.h"

/// The outputs that lie on the map's grid. Each call stages the file that the request names.
namespace pathground {

/// One PNG for each mask, or the one file of another format.
std::vector<Path> mask_paths(const Path& path, const std::vector<std::string>& masks);

/// Whichever of the two are asked for.
void write_masks_and_colors(const Job& job, Transaction& transaction);

void write_holes(const Job& job, const std::set<RowAndCol>& holes, Transaction& transaction);
void write_distances(const Job& job, Transaction& transaction);

}  // namespace pathground

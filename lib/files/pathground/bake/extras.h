#pragma once

#include "pathground/bake/block.h"
#include "pathground/design/design.h"
#include "pathground/system/transaction.h"

namespace pathground {

/// Every file that the extras name, with one PNG for each of `masks` if that is their form. It fails for an
/// extension that names no format, so calling it first spares a bake that could not finish.
std::vector<Path> extra_paths(const Extras& extras, const std::vector<std::string>& masks);

/// Stages the mesh, centre lines, masks, colour map and report that are asked for. `window` is the part of
/// the ground that was baked.
void write_extras(const Job& job, const Window& window, const Network& network, const Design& design,
                  const BakeResult& result, Transaction& transaction);

}  // namespace pathground

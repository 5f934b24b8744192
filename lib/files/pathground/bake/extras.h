#pragma once

#include "pathground/bake/job.h"
#include "pathground/system/transaction.h"

namespace pathground {

/// Fails for an extension that names no format which is written.
void require_extensions(const Extras& extras);

/// Every file that the extras name, with one PNG for each mask if that is their form.
std::vector<Path> extra_paths(const Extras& extras, const Settings& settings, const Network& network);

/// Stages each that is asked for. `steepest` is the ground's
/// largest slope under a road.
void write_extras(const Job& job, const BakeResult& result, double steepest, Transaction& transaction);

}  // namespace pathground

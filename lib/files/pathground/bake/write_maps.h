#pragma once

#include "pathground/bake/job.h"
#include "pathground/system/transaction.h"

namespace pathground {

/// Bakes every block, and stages each map with its diff and restore file. A file that would come out the same
/// as it is, is left alone. It adds what it did to `result`, and returns what the ground measures.
Measures write_maps(const Job& job, Transaction& transaction, BakeResult& result);

}  // namespace pathground

#pragma once

#include "pathground/bake/block.h"
#include "pathground/ground/sampler.h"
#include "pathground/design/design.h"
#include "pathground/system/transaction.h"

namespace pathground {

/// Fills in each destination's footprints and manifest, but for the warnings that only conforming finds.
void describe_bakes(const BakeRequest& request, const World& world, const Network& network,
                    const Design& design, std::vector<Destination>& destinations);

/// Bakes every block, and stages each map with its diff and restore file. A file that would come out the same
/// as it is, is left alone.
void write_maps(const Job& job, const Sampler& sampler, const std::vector<Destination>& destinations,
                Transaction& transaction, BakeResult& result);

/// The digests of the parts that reach a window.
std::vector<PartDigest> parts_reaching(const std::vector<PartDigest>& parts, const Grid& grid,
                                       const Window& window);

}  // namespace pathground

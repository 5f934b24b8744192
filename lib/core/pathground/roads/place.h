#pragma once

#include "pathground/core/frame.h"
#include "pathground/roads/feature.h"

namespace pathground {

/// Calls `visit(feature, position)` for each position in a file, in order.
template <class File, class Visit>
void each_position(File& file, Visit&& visit) {
    for (auto& feature : file.features)
        for (auto& part : feature.parts)
            for (auto& position : part) visit(feature, position);
}

/// The ground's texels, and half a cell round them.
inline Box map_area(const Frame& frame) { return frame.grid.box().grown(length(frame.grid.cell) / 2); }

/// Moves a file's features into plan metres, from the map's coordinates or, for plain JSON, the user's. It
/// makes unknown the heights that are to be ignored.
void place_features(FeatureFile& file, const Frame& frame, const RoadOptions& options);

/// Fails, showing both extents, if a network with anything in it misses the map or is a speck on it.
void require_on_map(const Network& network, const Frame& frame);

}  // namespace pathground

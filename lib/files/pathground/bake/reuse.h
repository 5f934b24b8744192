#pragma once

#include "pathground/bake/destination.h"
#include "pathground/conform/scene.h"

/// Deciding what of the last bake still stands.
namespace pathground {

/// Sets each destination's recipe, and `same_base`.
void compare_bases(const BakeRequest& request, const World& world, std::vector<Destination>& destinations);

/// Whether every block that touches `window` has the base that its last bake had.
bool is_base_unchanged(const World& world, const std::vector<Destination>& destinations,
                       const Window& window);

/// Sets `kept`: the blocks whose base, neighbours and footprints are the same, and whose outputs are
/// untouched.
void find_kept_blocks(const World& world, const Scene& scene, std::vector<Destination>& destinations);

/// The form of a destination's diff.
FileFacts describe_diff(const Path& map, const MapInfo& info);

const Destination* destination_of(const std::vector<Destination>& destinations, size_t terrain);

}  // namespace pathground

#include "pathground/conform/changes.h"

namespace pathground {

ChangeFinder::ChangeFinder(std::span<const Window> terrains, int tile, const Window& area) : area_(area) {
    for (size_t id = 0; id < terrains.size(); ++id)
        if (!overlap(terrains[id], area.grown(1)).empty())
            terrains_.push_back({id, {terrains[id], tile, tile}, {}});
}

void ChangeFinder::add(const Window& run) {
    for (Terrain& terrain : terrains_) {
        const Window& whole = terrain.tiles.whole;
        const Window part = overlap(whole, run.grown(1));
        if (part.empty() || overlap(part, terrain.noted) == part) continue;
        terrain.noted = {};
        for (const size_t tile : terrain.tiles.touching(part)) {
            found.insert({terrain.id, terrain.tiles[tile].moved(-whole.col, -whole.row)});
            terrain.noted = hull(terrain.noted, terrain.tiles[tile]);
        }
    }
}

}  // namespace pathground

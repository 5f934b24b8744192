#include "pathground/ground/ground.h"

#include <utility>

#include "pathground/conform/conform.h"
#include "pathground/core/error.h"
#include "pathground/core/hash.h"
#include "pathground/core/limits.h"
#include "pathground/core/parallel.h"
#include "pathground/history/sculpt.h"

namespace pathground {
namespace {

Heights part_of(const Heights& heights, const Window& window) {
    Heights part(window);
    paste(heights, part);
    return part;
}

}  // namespace

Ground::Ground(std::vector<Heights> terrains, const GroundOptions& options)
    : options_(options), grid_{0, 0, options.cell} {
    const auto is_cell = [](double size) {
        return size >= limits::smallest_cell && size <= limits::largest_cell;
    };
    if (!is_cell(options.cell.x) || !is_cell(options.cell.y) || options.tile < 1 || !known(options.bed) ||
        options.bed < 0)
        fail(
            "a ground needs cells of {} to {} m, a tile of at least one texel, and a bed that is not "
            "negative",
            limits::smallest_cell, limits::largest_cell);
    for (Heights& heights : terrains) {
        const Window window = heights.window;
        if (window.empty() || window.col < 0 || window.row < 0 || heights.values.size() != window.size())
            fail(
                "terrain {} needs a window with no negative column or row, and one height for each texel of "
                "it",
                terrains_.size());
        grid_.cols = std::max(grid_.cols, window.end_col());
        grid_.rows = std::max(grid_.rows, window.end_row());
        Terrain& terrain =
            terrains_.emplace_back(Terrain{std::move(heights), {window, options.tile, options.tile}});
        terrain.states = parallel_map(terrain.tiles.count(), [&](size_t i) {
            return State{hash_of(part_of(terrain.now, terrain.tiles[i]).values)};
        });
    }
}

double Ground::unbaked(const Terrain& terrain, const Window& tile, const State& state, int col,
                       int row) const {
    const double before = state.before[tile.index(col, row)], after = state.after[tile.index(col, row)];
    const double now = terrain.now(col, row);
    if (!std::islessgreater(before, after)) return now;
    if (now == after) return before;
    const double tolerance = rerounding(options_.storage.type) * options_.storage.scale * (1 + 1e-6);
    const auto change_at = [&](int c, int r) {
        const size_t i = tile.index(c, r);
        return tile.contains(c, r) && std::islessgreater(state.before[i], state.after[i])
                   ? change_of(state.before[i], state.after[i], terrain.now(c, r), tolerance)
                   : Change{};
    };
    if (!counts_as_sculpted(col, row, tolerance, change_at)) return before;
    return known(now) ? Rounder(options_.storage).height(before + (now - after), Rounding::nearest) : now;
}

double Ground::texel(int col, int row, bool is_base) const {
    for (const Terrain& terrain : terrains_) {
        if (!terrain.now.window.contains(col, row)) continue;
        const size_t tile = terrain.tiles.at(col, row);
        const State& state = terrain.states[tile];
        if (!is_base || state.before.empty()) return terrain.now(col, row);
        return unbaked(terrain, terrain.tiles[tile], state, col, row);
    }
    return unknown;
}

double Ground::height(Vec2 place) const {
    return present() ? bilinear(grid_, place, [&](int col, int row) { return texel(col, row, false); })
                     : unknown;
}

double Ground::base_height(Vec2 place) const {
    return present() ? bilinear(grid_, place, [&](int col, int row) { return texel(col, row, true); })
                     : unknown;
}

Site Ground::site() const {
    const auto sample = [this](std::span<const Vec2> places) {
        const Box area = Grid{grid_.cols, grid_.rows}.box().grown(0.5);
        return parallel_map(places.size(), [&](size_t i) {
            return area.contains(grid_.texel(places[i])) ? base_height(places[i]) : unknown;
        });
    };
    return {grid_, options_.storage, options_.bed, sample};
}

Heights Ground::base_of(const Window& window) const {
    Heights base(window, unknown);
    for (size_t left = terrains_.size(); left > 0; --left) {  // The first wins shared texels.
        const Terrain* terrain = &terrains_[left - 1];
        paste(terrain->now, base);
        for (const size_t tile : terrain->tiles.touching(window)) {
            const State& state = terrain->states[tile];
            const Window whole = terrain->tiles[tile], part = overlap(whole, window);
            for (int row = part.row; row < part.end_row() && !state.before.empty(); ++row)
                for (int col = part.col; col < part.end_col(); ++col)
                    base(col, row) = unbaked(*terrain, whole, state, col, row);
        }
    }
    return base;
}

bool Ground::is_sculpted(TileId id) const {
    const Terrain& terrain = terrains_[id.first];
    return hash_of(part_of(terrain.now, terrain.tiles[id.second]).values) != terrain.states[id.second].hash;
}

std::vector<Ground::TileId> Ground::sculpted_tiles() const {
    std::vector<TileId> found;
    for (size_t id = 0; id < terrains_.size(); ++id) {
        const auto sculpted = parallel_map(terrains_[id].states.size(), [&](size_t i) {
            return is_sculpted({id, i}) ? 1 : 0;
        });
        for (size_t i = 0; i < sculpted.size(); ++i)
            if (sculpted[i] != 0) found.emplace_back(id, i);
    }
    return found;
}

bool Ground::stale() const { return !sculpted_tiles().empty(); }

void Ground::add_tiles_in(const Window& window, std::set<TileId>& tiles) const {
    for (size_t id = 0; id < terrains_.size(); ++id)
        for (const size_t tile : terrains_[id].tiles.touching(window)) tiles.emplace(id, tile);
}

std::set<Ground::TileId> Ground::tiles_reached_by(const Footprint& footprint) const {
    for (const Vec3& p : footprint.vertices)
        if (!std::isfinite(p.x + p.y + p.z))
            fail("the footprint \"{}\" has a vertex that is not finite", footprint.name);
    std::set<TileId> tiles;
    Window covered;
    for (const Triangle& triangle : footprint.triangles) {
        Box box;
        for (const uint32_t corner : triangle) box.add(plan(footprint.vertices.at(corner)));
        const Window window = grid_.around(box.grown(reach(footprint, grid_.cell))).grown(1);
        if (std::exchange(covered, window) != window) add_tiles_in(window, tiles);
    }
    return tiles;
}

Ground::Tiles Ground::redo(const std::set<TileId>& tiles, std::span<const Footprint> all) {
    const std::vector<TileId> ids(tiles.begin(), tiles.end());
    std::vector<Window> windows;
    Window area;
    for (const auto& [terrain, tile] : ids) area = hull(area, terrains_[terrain].tiles[tile]);
    for (const Terrain& terrain : terrains_) windows.push_back(terrain.now.window);
    std::vector<const Footprint*> near;
    for (const Footprint& footprint : all)
        if (!ids.empty() &&
            bounds(footprint).grown(reach(footprint, grid_.cell)).overlaps(grid_.box(area.grown(halo))))
            near.push_back(&footprint);
    const Scene scene(std::move(near), grid_);

    // All are conformed before any is stored, since each reads the border of its neighbours.
    auto results = parallel_map(ids.size(), [&](size_t i) {
        const Window window = terrains_[ids[i].first].tiles[ids[i].second];
        const Heights base = base_of(padded(grid_, window));
        Heights before = part_of(base, window);
        if (scene.fingerprint(window) == 0) return std::pair(std::move(before), Heights{});
        const Conformed conformed = pathground::conform(scene, window, base, options_.bed, options_.storage);
        return std::pair(std::move(before), conformed.measures.changed_texels > 0
                                                ? part_of(conformed.stored, window)
                                                : Heights{});
    });
    const auto store = [&](size_t i) {
        Terrain& terrain = terrains_[ids[i].first];
        auto& [before, after] = results[i];
        const Heights& fresh = after.values.empty() ? before : after;
        ChangeFinder finder(windows, options_.tile, fresh.window);
        finder.scan(
            [&](int col, int row) { return std::islessgreater(fresh(col, row), terrain.now(col, row)); });
        paste(fresh, terrain.now);
        const uint64_t hash = hash_of(fresh.values);
        terrain.states[ids[i].second] = after.values.empty()
                                            ? State{hash}
                                            : State{hash, std::move(before.values), std::move(after.values)};
        return std::move(finder.found);
    };
    Tiles changed;
    for (Tiles& found : parallel_map(ids.size(), store)) changed.merge(found);
    return changed;
}

Ground::Tiles Ground::conform(std::span<const Footprint> changed, std::span<const Footprint> all) {
    std::map<std::string, std::set<TileId>> now;
    for (const Footprint& footprint : changed) now[footprint.name];
    const auto reached = parallel_map(all.size(), [&](size_t i) {
        return now.contains(all[i].name) ? tiles_reached_by(all[i]) : std::set<TileId>{};
    });
    for (size_t i = 0; i < all.size(); ++i)
        if (!reached[i].empty()) now[all[i].name].insert(reached[i].begin(), reached[i].end());
    std::set<TileId> dirty;
    for (auto& [name, tiles] : now) {
        dirty.insert(tiles.begin(), tiles.end());
        dirty.merge(reached_[name]);
        reached_[name] = std::move(tiles);
        if (reached_[name].empty()) reached_.erase(name);
    }
    // Redoing a tile takes in its sculpting, which its neighbours must then see too.
    std::vector<TileId> unchecked(dirty.begin(), dirty.end());
    while (!unchecked.empty()) {
        const auto sculpted =
            parallel_map(unchecked.size(), [&](size_t i) { return is_sculpted(unchecked[i]) ? 1 : 0; });
        std::set<TileId> around;
        for (size_t i = 0; i < unchecked.size(); ++i)
            if (sculpted[i] != 0)
                add_tiles_in(terrains_[unchecked[i].first].tiles[unchecked[i].second].grown(halo), around);
        unchecked.clear();
        std::copy_if(around.begin(), around.end(), std::back_inserter(unchecked),
                     [&](TileId id) { return dirty.insert(id).second; });
    }
    return redo(dirty, all);
}

Ground::Tiles Ground::settle(std::span<const Footprint> all) {
    std::set<TileId> dirty;
    for (const auto& [terrain, tile] : sculpted_tiles())
        add_tiles_in(terrains_[terrain].tiles[tile].grown(halo), dirty);
    return redo(dirty, all);
}

Ground::Tiles Ground::restore() {
    std::set<TileId> dirty;
    reached_.clear();
    for (size_t id = 0; id < terrains_.size(); ++id)
        for (size_t tile = 0; tile < terrains_[id].states.size(); ++tile)
            if (!terrains_[id].states[tile].before.empty()) dirty.emplace(id, tile);
    return redo(dirty, {});
}

}  // namespace pathground
